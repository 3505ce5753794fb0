import Observation
import Roster
import RosterSync

/// The open store, and the user's changes to it, each of which can be undone.
@MainActor @Observable public final class Library {
  /// Something to tell the user for a moment.
  public struct Notice {
    public let text: String
    public let offersUndo: Bool
  }

  public let history: UndoHistory
  /// Any later change takes it away, so that its Undo cannot undo something else.
  public internal(set) var notice: Notice?
  let models: ModelController
  private(set) var sync: Synchronizer?
  private var syncTracker: Tracker?

  init(_ models: ModelController) {
    self.models = models
    history = UndoHistory(models)
  }

  public func undo() { attempt(history.undo) }
  public func redo() { attempt(history.redo) }
  public func report(_ error: any Error) { notice = Notice(text: "\(error)", offersUndo: false) }

  /// Nil for a list that is not synced.
  public var syncState: String? {
    guard let sync else { return nil }
    let conflicts: String =
      sync.conflictCount == 0
      ? "" : sync.conflictCount == 1 ? ", 1 conflict" : ", \(sync.conflictCount) conflicts"
    if sync.error != nil { return "Offline, \(sync.pendingCount) to send\(conflicts)" }
    let isBusy: Bool = sync.isSyncing || sync.pendingCount + sync.pendingAssetBytes > 0
    return (isBusy ? "Syncing…" : "Synced") + conflicts
  }

  /// Does not wait for the next try. A failure shows in `syncState`.
  public func syncNow() { Task { try? await sync?.syncNow() } }

  func sync(through server: CouchDB, key: SyncKey?) async throws {
    let sync = try await Synchronizer(
      models, models: [Entry.self, Folder.self], through: server, key: key)
    self.sync = sync
    sync.start()
    // It tries again by itself while it is offline, so only a stop is news.
    syncTracker = Tracker { [weak self] in
      if !sync.isRunning, let error = sync.error { self?.report(error) }
    }
  }

  func change(_ name: String, _ write: @MainActor (ModelController) async throws -> Void)
    async throws
  {
    notice = nil
    try await history.record(name) { try await write(models) }
  }

  func delete(_ entry: Entry) {
    attempt { [self] in
      try await change("Delete Entry") { try await $0.delete(entry) }
      notice = Notice(text: "Deleted “\(entry.title)”", offersUndo: history.undoName != nil)
    }
  }

  func attempt(_ work: @escaping @MainActor () async throws -> Void) {
    notice = nil
    Task {
      do { try await work() } catch { report(error) }
    }
  }
}
