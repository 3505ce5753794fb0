/// Every feature that keeps something in the file, or follows every write. This is the one place
/// outside its own folder that names a feature. Their observers are called in this order.
///
/// The other folders of `Features` only add public calls, and need no entry.
let registeredFeatures: [any Feature.Type] = [
  TypeWatch.self,
  Search.self,
  Summaries.self,
  SyncCapture.self,
  // Last, since the others may let go of assets as they forget old values.
  Assets.self,
]
