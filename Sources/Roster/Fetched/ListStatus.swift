import Observation

/// What views read of a fetched list all the time. In a generic class, each read of an observed
/// property builds a key path, which takes longer than reading the row.
@MainActor @Observable final class ListStatus {
  var deliveries: Int = 0
  var isLoading: Bool = true
  var failure: (any Error)?
  var rowErrorChanges: Int = 0
}
