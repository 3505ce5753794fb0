extension OutlineDataSource where Element: Equatable {
  /// A tree of values in memory. Set `roots.elements`, and each loaded level reports its changes.
  ///
  /// `children` gives nil for a leaf, and an empty array for an empty folder.
  public convenience init(
    _ roots: ArrayDataSource<Element>, children: @escaping (Element) -> [Element]?
  ) {
    self.init(roots, in: OutlineTree(ValueLoader(values: children)), under: [])
  }
}

/// Loads the levels of an outline whose values hold their own children.
private struct ValueLoader<Element: Identifiable & Equatable & Sendable>: OutlineLoader {
  let values: (Element) -> [Element]?

  func isExpandable(_ element: Element) -> Bool { values(element) != nil }

  func children(of element: Element) -> any DataSource<Element> {
    ArrayDataSource(values(element) ?? [])
  }

  func update(_ children: any DataSource<Element>, of element: Element) {
    (children as? ArrayDataSource<Element>)?.elements = values(element) ?? []
  }

  var error: (any Error)? { nil }
  var loadsInBackground: Bool { false }
  func settle() {}
}
