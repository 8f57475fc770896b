//! What can be learnt from races: from one [`Timeline`](furlong_engine::Timeline), its [`margins`],
//! [`sectionals`] and [`commentary`]; from two, what a change did ([`what_if`]); from thousands,
//! the [`odds`], what a change is worth ([`compare`]), and which team or skills to take ([`plan`]).
//! Nothing here decides a result.

#![warn(missing_docs)]

pub mod agreement;
pub mod causes;
pub mod commentary;
pub mod compare;
pub mod fixture;
pub mod gait;
pub mod highlights;
pub mod margins;
pub mod odds;
pub mod plan;
pub mod pooled;
pub mod rows;
pub mod search;
pub mod sectionals;
pub mod target_speed;
pub mod timing;
pub mod vocabulary;
pub mod what_if;
pub mod words;
