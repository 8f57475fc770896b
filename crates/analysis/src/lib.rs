pub mod odds;
pub mod words;
