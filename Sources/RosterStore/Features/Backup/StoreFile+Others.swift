import Foundation

extension StoreFile {
  /// Opens another store to read it, whichever models it has.
  func readAnyStore(at url: URL) throws -> ReadContext {
    let other = StoreFile(
      url: try StoreLocation.file(url).url(), catalog: try catalog.withoutModels(),
      upgrader: upgrader)
    return try other.open().context
  }
}

extension Catalog {
  /// A read-only catalog with no models. It can open any store, and never migrates one.
  func withoutModels() throws -> Catalog {
    var options: StoreOptions = options
    options.onlyReads = true
    options.build = nil
    return try Catalog(models: [], migrationNames: [], features: features, options: options)
  }
}
