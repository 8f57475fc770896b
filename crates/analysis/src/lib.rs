pub mod odds;
pub mod words;

pub mod commentary;
pub mod margins;
pub mod sectionals;
