#if canImport(UIKit) && !os(watchOS)
  import UIKit

  /// A view controller whose storyboard identifier is the name of its class.
  @MainActor public protocol Storyboarded: UIViewController {}

  /// The error for a storyboard that cannot make the view controller that was asked for.
  public struct StoryboardError: Error, CustomStringConvertible, LocalizedError {
    /// Names the storyboard, the identifier and the fault.
    public let description: String

    init(_ identifier: String, _ storyboard: String, _ fault: String) {
      description = "Cannot make “\(identifier)” from the storyboard “\(storyboard)”: \(fault)."
    }

    /// The same as `description`.
    public var errorDescription: String? { description }
  }

  extension Storyboarded {
    /// Makes the view controller from a storyboard.
    ///
    /// - Throws: `StoryboardError` if the storyboard or the scene is missing, or if the scene has
    ///   another class.
    public static func instantiate(from storyboard: String = "Main", in bundle: Bundle = .main)
      throws -> Self
    {
      let identifier = String(describing: Self.self)
      // UIKit answers a wrong name with an exception that Swift cannot catch, so look first.
      guard let folder: URL = bundle.url(forResource: storyboard, withExtension: "storyboardc")
      else {
        throw StoryboardError(identifier, storyboard, "the bundle has no such storyboard")
      }
      if let known: [String] = identifiers(inStoryboardAt: folder), !known.contains(identifier) {
        throw StoryboardError(identifier, storyboard, "no scene has that Storyboard ID")
      }
      let made: UIViewController = UIStoryboard(name: storyboard, bundle: bundle)
        .instantiateViewController(withIdentifier: identifier)
      guard let controller = made as? Self else {
        throw StoryboardError(identifier, storyboard, "the scene's class is \(type(of: made))")
      }
      return controller
    }
  }

  /// The Storyboard IDs in a compiled storyboard; nil if its undocumented format does not list
  /// them.
  private func identifiers(inStoryboardAt folder: URL) -> [String]? {
    guard let data = try? Data(contentsOf: folder.appending(path: "Info.plist")),
      let info = try? PropertyListSerialization.propertyList(from: data, format: nil)
        as? [String: Any],
      let nibs = info["UIViewControllerIdentifiersToNibNames"] as? [String: Any]
    else { return nil }
    // A storyboard reference is a scene too.
    let references =
      info["UIViewControllerIdentifiersToExternalStoryboardReferences"] as? [String: Any]
    return Array(nibs.keys) + Array((references ?? [:]).keys)
  }
#endif
