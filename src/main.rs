fn main() -> std::process::ExitCode {
    furlong::cli::main()
}
