#if canImport(AppKit) && !targetEnvironment(macCatalyst)
  import AppKit

  extension NSTableView {
    /// Returns a reused cell or one from the nib. If there is neither, it makes a cell with a
    /// label.
    func makeCell(_ identifier: NSUserInterfaceItemIdentifier) -> NSTableCellView {
      let reused: NSView? = makeView(withIdentifier: identifier, owner: nil)
      if let cell = reused as? NSTableCellView { return cell }
      let cell = NSTableCellView(frame: .zero)
      let label = NSTextField(labelWithString: "")
      label.lineBreakMode = .byTruncatingTail
      label.translatesAutoresizingMaskIntoConstraints = false
      cell.identifier = identifier
      cell.addSubview(label)
      cell.textField = label
      NSLayoutConstraint.activate([
        label.leadingAnchor.constraint(equalTo: cell.leadingAnchor),
        label.trailingAnchor.constraint(equalTo: cell.trailingAnchor),
        label.centerYAnchor.constraint(equalTo: cell.centerYAnchor),
      ])
      return cell
    }
  }
#endif
