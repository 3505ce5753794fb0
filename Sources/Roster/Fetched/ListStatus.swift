import Observation
import RosterStore

/// What is observed of a fetched list. In a generic class, each use of an observed property builds
/// a key path, which takes longer than reading a row.
@MainActor @Observable final class ListStatus {
  var deliveries: Int = 0
  var isLoading: Bool = true
  var failure: (any Error)?
  var rowErrorChanges: Int = 0
  var settingChanges: Int = 0
  var allowsGrouping: Bool = true
  var allowsSearching: Bool = true
  var term: String = ""
  var related: (any Model)?
}
