import Roster

/// The chart, the entries of a bar that was tapped, and one of those.
final class StatisticsCoordinator<Screen: AnyObject>: Coordinator {
  let flow: Flow<Screen, Void>
  private let screens: any Screens<Screen>
  private let library: Library

  init(_ library: Library, navigator: any Navigator<Screen>, screens: any Screens<Screen>) {
    flow = Flow(navigator)
    self.library = library
    self.screens = screens
  }

  func start() {
    push(screens.statistics(StatisticsModel(library)) { [weak self] in self?.list($0) })
  }

  // These count the screens, so that the second click of a double click opens nothing.
  private func list(_ bar: Bar) {
    guard navigator.stack.count == 2 else { return }
    let entries = FetchedDataSource(Entry.self, in: library.models, where: bar.total.filter)
    entries.allowsGrouping = false
    push(screens.entries(entries, titled: bar.title) { [weak self] in self?.show($0) })
  }

  private func show(_ entry: Entry) {
    guard navigator.stack.count == 3 else { return }
    start(EntryCoordinator(entry, in: library, navigator: navigator, screens: screens))
  }
}
