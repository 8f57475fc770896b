pub mod odds;
pub mod words;

pub mod margins;
pub mod sectionals;
