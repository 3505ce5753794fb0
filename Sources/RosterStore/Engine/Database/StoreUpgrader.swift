/// Brings a file in line with a program's models. `Evolution` implements it.
protocol StoreUpgrader: Sendable {
  /// Checks a file that has just been opened, and upgrades it unless that can wait or cannot be
  /// done. Returns whether the file may now be written without another upgrade.
  func prepare(_ context: ReadContext) throws -> Bool
  /// Does nothing if the file is up to date.
  func upgrade(_ context: ReadContext) throws
}
