import Foundation

/// The `sqlite3` shell refused a statement.
public struct ShellError: Error {
  /// What it printed.
  public let output: String
}

#if os(Linux) || os(macOS)
  /// Runs SQL in the stock `sqlite3` shell, and returns what it prints.
  ///
  /// Not with `Process`, whose `run()` can crash on Linux once some thousand files are open.
  @discardableResult public func shell(_ url: URL, _ sql: String) throws -> String {
    let log = URL.temporaryDirectory.appending(path: "roster-shell-\(UUID())")
    defer { try? FileManager.default.removeItem(at: log) }
    let script = #"exec sqlite3 -bail -cmd ".timeout 5000" "$@" >"$0" 2>&1"#
    let words: [String] = ["sh", "-c", script, log.path, url.path, sql]
    let arguments = words.map { $0.withCString(strdup) }
    let environment = ProcessInfo.processInfo.environment.map { "\($0)=\($1)".withCString(strdup) }
    defer { for text in arguments + environment { free(text) } }
    var (child, status) = (pid_t(), Int32(-1))
    guard posix_spawn(&child, "/bin/sh", nil, nil, arguments + [nil], environment + [nil]) == 0
    else {
      throw ShellError(output: "It could not be started.")
    }
    while waitpid(child, &status, 0) < 0, errno == EINTR {}
    let output = String(decoding: try Data(contentsOf: log), as: UTF8.self)
    guard status == 0 else { throw ShellError(output: output) }
    return output.trimmingCharacters(in: .newlines)
  }
#else
  import SQLite3

  /// Runs SQL on a plain connection, where no process can be started, and prints as the shell does.
  @discardableResult public func shell(_ url: URL, _ sql: String) throws -> String {
    var database: OpaquePointer?
    defer { sqlite3_close(database) }
    sqlite3_open(url.path, &database)
    sqlite3_busy_timeout(database, 5000)
    let lines = NSMutableArray()
    let status = sqlite3_exec(
      database, sql,
      { lines, count, values, _ in
        let row = (0..<Int(count)).map { values?[$0].map { String(cString: $0) } ?? "" }
        Unmanaged<NSMutableArray>.fromOpaque(lines!).takeUnretainedValue().add(
          row.joined(separator: "|"))
        return 0
      }, Unmanaged.passUnretained(lines).toOpaque(), nil)
    guard status == SQLITE_OK else {
      throw ShellError(output: String(cString: sqlite3_errmsg(database)))
    }
    return lines.componentsJoined(by: "\n")
  }
#endif
