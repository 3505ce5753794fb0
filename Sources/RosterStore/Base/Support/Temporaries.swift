import Foundation

/// Runs `body` in an autorelease pool, on systems that have them.
///
/// On Apple systems, Foundation's calls leave objects behind until a pool is drained. A loop over
/// many rows wraps each iteration in this, so that those objects do not pile up.
@inline(__always)
package func releasingTemporaries<T>(_ body: () throws -> T) rethrows -> T {
  #if canImport(ObjectiveC)
    try autoreleasepool(invoking: body)
  #else
    try body()
  #endif
}
