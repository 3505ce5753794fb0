import Foundation

/// On Apple systems, Foundation's calls leave objects behind until a pool is drained. A loop over
/// many rows runs each turn in here, so that they do not pile up.
@inline(__always)
package func releasingTemporaries<T>(_ body: () throws -> T) rethrows -> T {
  #if canImport(ObjectiveC)
    try autoreleasepool(invoking: body)
  #else
    try body()
  #endif
}
