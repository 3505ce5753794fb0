import Observation
import RosterStore

/// The observed state of a `FetchedDataSource` or a `FetchedTotals`.
///
/// It is a separate class for speed. In a generic class, each use of an observed property builds a
/// key path, which takes longer than reading a row.
///
/// The three counters stand for state that is stored elsewhere. A getter reads its counter to
/// register with Observation, and a change adds one to it.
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
  var measured: [AnyKeyPath] = []
}
