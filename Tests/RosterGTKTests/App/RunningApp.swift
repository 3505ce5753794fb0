#if GTK
  import CAtspi
  import Foundation
  import TestSupport
  import XCTest

  /// The example app in a process of its own, seen as a screen reader sees it.
  @MainActor final class RunningApp {
    private struct Control {
      let name: String
      let node: UnsafeMutablePointer<AtspiAccessible>
    }

    private let process = Process()
    private let home: Scratch

    /// `drawsByDefault` leaves the renderer and the animations to GTK, which is slow with no GPU.
    init(_ arguments: String..., drawsByDefault: Bool = false, key: Data? = nil) throws {
      try startGTK()
      home = try Scratch()
      var environment = ProcessInfo.processInfo.environment
      environment["GTK_A11Y"] = nil
      environment["ROSTER_SYNC_KEY"] = key?.base64EncodedString()
      // A control that is still sliding in would dodge the click.
      try FileManager.default.createDirectory(
        at: home[".config/gtk-4.0"], withIntermediateDirectories: true)
      if drawsByDefault { environment["GSK_RENDERER"] = nil }
      try "[Settings]\ngtk-enable-animations=\(drawsByDefault)\n".write(
        to: home[".config/gtk-4.0/settings.ini"], atomically: true, encoding: .utf8)
      environment["XDG_CONFIG_HOME"] = home[".config"].path
      environment["HOME"] = home.url.path
      process.executableURL = URL(filePath: try XCTUnwrap(environment["ROSTER_TEST_APP"]))
      process.arguments = arguments
      process.environment = environment
      atspi_init()
      try process.run()
    }

    func stop() { if process.isRunning { kill(process.processIdentifier, SIGKILL) } }

    /// Waits until each of `texts` begins some name in the front window, and none of `absent` does.
    func shows(
      _ texts: String..., not absent: [String] = [], file: StaticString = #filePath,
      line: UInt = #line
    ) async throws {
      var names: [String] = []
      try await until("It shows \(names)", file: file, line: line) {
        names = self.names
        let isShown = { (text: String) in names.contains { $0.hasPrefix(text) } }
        return texts.allSatisfy(isShown) && !absent.contains(where: isShown)
      }
    }

    /// The name of everything in the front window.
    var names: [String] { controls.map(\.name) }

    /// Waits until the controls whose names begin with `texts` stand one below another.
    func showsInOrder(_ texts: [String], file: StaticString = #filePath, line: UInt = #line)
      async throws
    {
      try await until("Not in order: \(texts)", file: file, line: line) {
        let heights = texts.compactMap { centre(of: $0)?[1] }
        return heights.count == texts.count && heights == heights.sorted()
      }
    }

    /// Clicks the control whose name begins with `text`.
    func click(_ text: String, file: StaticString = #filePath, line: UInt = #line) async throws {
      let place = try await place(of: text, file: file, line: line)
      try xdotool("mousemove", "\(place[0])", "\(place[1])", "click", "1")
    }

    /// Drags one control onto another, or onto its lower half, in steps, as a hand does.
    func drag(
      _ text: String, to target: String, below: Bool = false, file: StaticString = #filePath,
      line: UInt = #line
    )
      async throws
    {
      let start = try await place(of: text, file: file, line: line)
      var end = try await place(of: target, file: file, line: line)
      if below { end[1] += 10 }
      try xdotool("mousemove", "\(start[0])", "\(start[1])", "mousedown", "1")
      for step: Int32 in 1...12 {
        try xdotool(
          "sleep", "0.05", "mousemove", "\(start[0])",
          "\(start[1] + (end[1] - start[1]) * step / 12)")
      }
      try xdotool("sleep", "0.3", "mouseup", "1")
    }

    /// Puts a file in the app's home folder, and picks it in the file chooser that is opening.
    ///
    /// The chooser watches each folder in a path that is typed, and sorts it again at every change.
    /// It cannot keep up with the temporary folder while other tests run, so only a name is typed.
    /// That has one letter, since the chooser would complete a longer one in mid-typing.
    func choose(fileWith contents: Data) async throws {
      let name = "p"
      try contents.write(to: home[name])
      try await shows("Cancel", "Open")
      try await click("Home")
      try press("ctrl+l")
      try type(name)
      // The chooser ignores Return until it has looked at the file. But one that is pressed while it
      // closes would reach the window beneath, so each is given time to work.
      var nextPress = ContinuousClock.now
      try await until("The chooser stays open") {
        guard names.contains("Cancel") else { return true }
        if .now >= nextPress {
          try press("Return")
          nextPress = .now + .seconds(8)
        }
        return false
      }
    }

    /// Where a control is once it has stopped moving. With no window manager, every window stands at
    /// the screen's corner.
    private func place(of text: String, file: StaticString, line: UInt) async throws -> [Int32] {
      var places: [[Int32]] = []
      try await until("No \(text) to click", file: file, line: line) {
        guard let place = centre(of: text) else { return false }
        places.append(place)
        return places.count >= 3 && Set(places.suffix(3)).count == 1
      }
      return try XCTUnwrap(places.last)
    }

    private func centre(of text: String) -> [Int32]? {
      func box(_ control: Control?) -> AtspiRect? {
        control.flatMap {
          atspi_component_get_extents(
            atspi_accessible_get_component_iface($0.node), ATSPI_COORD_TYPE_WINDOW, nil)?.pointee
        }
      }
      let all = controls
      let named = all.filter { $0.name.hasPrefix(text) }
      guard let window = box(all.first),
        let box = box(named.first { $0.name == text } ?? named.first), box.width > 0
      else { return nil }
      // GTK 4.22 takes the window's border off, where it should add it.
      return [
        box.x + box.width / 2 - 2 * min(window.x, 0), box.y + box.height / 2 - 2 * min(window.y, 0),
      ]
    }

    func press(_ key: String) throws { try xdotool("key", key) }
    func type(_ text: String) throws { try xdotool("type", text) }

    private var controls: [Control] {
      let app = children(of: atspi_get_desktop(0)).first {
        atspi_accessible_get_process_id($0, nil) == process.processIdentifier
      }
      return app.flatMap { children(of: $0).last }.map(controls(in:)) ?? []
    }

    private func controls(in node: UnsafeMutablePointer<AtspiAccessible>) -> [Control] {
      let name = atspi_accessible_get_name(node, nil).map { String(cString: $0) } ?? ""
      let parts = children(of: node).lazy.map(controls(in:))
      // A leaflet lists the screens that are covered too, after the top one.
      if name == "AdwLeaflet" { return parts.first { $0.count > 1 } ?? [] }
      return [Control(name: name, node: node)] + parts.joined()
    }

    private func children(of node: UnsafeMutablePointer<AtspiAccessible>) -> [UnsafeMutablePointer<
      AtspiAccessible
    >] {
      atspi_accessible_clear_cache(node)
      return (0..<max(0, atspi_accessible_get_child_count(node, nil))).compactMap {
        atspi_accessible_get_child_at_index(node, $0, nil)
      }
    }
  }
#endif
