//! Every contender in one process, in turns.

use lorepack_benches::{Options, Result, workloads};

fn main() -> Result<()> {
    let options = Options::from_arguments();
    workloads::run(&options)?.finish(options.chart.as_deref())
}
