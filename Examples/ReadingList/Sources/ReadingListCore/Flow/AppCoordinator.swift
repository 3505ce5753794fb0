import Roster

/// The root: opens the store, shows the list, and starts a child for each entry or new entry.
public final class AppCoordinator<Screen: AnyObject>: Coordinator {
  public let flow: Flow<Screen, Void>
  private let screens: any Screens<Screen>
  private let options: Options

  public init(
    navigator: any Navigator<Screen>, screens: any Screens<Screen>, options: Options = Options()
  ) {
    flow = Flow(navigator)
    self.screens = screens
    self.options = options
  }

  public func start() {
    let opening = OpeningModel()
    replaceRoot(with: screens.opening(opening))
    Task {
      if let library: Library = await opening.open(options) { showList(in: library) }
    }
  }

  private func showList(in library: Library) {
    let actions = ListActions(
      open: { [weak self] in self?.show($0, in: library) },
      add: { [weak self] in self?.add(to: library) },
      showStatistics: { [weak self] in self?.showStatistics(of: library) })
    screens.offerUndo(of: library)
    replaceRoot(with: screens.list(ListModel(library), actions))
  }

  private func show(_ entry: Entry, in library: Library) {
    // The second click of a double click must not open the entry again.
    guard navigator.stack.count == 1 else { return }
    start(EntryCoordinator(entry, in: library, navigator: navigator, screens: screens))
  }

  private func showStatistics(of library: Library) {
    guard navigator.stack.count == 1 else { return }
    start(StatisticsCoordinator(library, navigator: navigator, screens: screens))
  }

  private func add(to library: Library) {
    start(EditCoordinator(nil, in: library, navigator: navigator, screens: screens)) {
      [weak self] added in
      if let added { self?.show(added, in: library) }
    }
  }
}
