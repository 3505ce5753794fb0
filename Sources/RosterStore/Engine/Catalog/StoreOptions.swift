import Foundation

/// The options that a program opens its store with, including its limits and its clock.
package struct StoreOptions: Sendable {
  package var durability: Durability = .full
  /// Whether the program never changes the file, and so may know only a part of it.
  package var onlyReads: Bool = false
  /// The program's `BuildIdentity`. Without one, opening checks every model.
  package var build: Int64?
  /// Seconds that a call waits for another connection's lock.
  package var lockWait: Double = Limits.lockWait
  /// Bytes of memory in an undo history.
  package var undoSize: Int = Limits.undoSize
  /// The most bytes of memory that one undo step may take.
  package var undoStepSize: Int = Limits.undoStepSize
  /// The time of a write, in milliseconds since 1970.
  package var now: @Sendable () -> Int64 = { Int64(Date.now.timeIntervalSince1970 * 1000) }

  package init(durability: Durability = .full) { self.durability = durability }
}

/// What a write survives once it has returned.
public enum Durability: Sendable {
  /// A crash of the system, and on Linux power loss. On Apple systems, after a sudden loss of power
  /// the store is whole, but may lack the last writes.
  case full
  /// The app's death. After power loss the store is whole, but may lack the last writes.
  case relaxed
}
