use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, output};

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "furlong", &mut script);
    output::print(String::from_utf8_lossy(&script))
}
