use std::process::ExitCode;

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|word| word == fsmcp::document::WORKER_ARGUMENT) {
        return fsmcp::document::worker();
    }
    fsmcp::cli::main()
}
