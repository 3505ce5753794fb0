import Roster
import RosterUIKit
import TestSupport
import Testing
import UIKit

private final class Badge: ConfiguredView {
  var runs = 0
  override func configureView() { runs += 1 }
}

final class HomeController: UIViewController, Storyboarded {}
final class MisfiledController: UIViewController, Storyboarded {}
final class MissingController: UIViewController, Storyboarded {}

@MainActor struct ViewTests {
  @Test func aViewMadeInCodeIsConfiguredOnce() {
    let badge = Badge(frame: .zero)
    #expect(badge.runs == 1)
    badge.awakeFromNib()
    #expect(badge.runs == 1)
  }

  @Test func anExcerptHasItsMatchesInBoldOnOneLine() {
    let text = "Monday was dull.\nThen a week\nin Łódź, and home again by the night train"
    let excerpt = SearchExcerpt(of: text, matching: "lodz", length: 30)
    let runs = excerpt.attributedText(font: UIFont()).runs
    let marked = runs.map { text, attributes in
      (attributes[.font] as? UIFont)?.fontDescriptor.symbolicTraits == .traitBold
        ? "[\(text)]" : text
    }
    #expect(marked.joined() == "…week in [Łódź], and home again…")
  }

  @Test func aViewFromANibIsConfiguredOnceItsOutletsAreSet() throws {
    let badge = try #require(Badge(coder: NSCoder()))
    #expect(badge.runs == 0)
    badge.awakeFromNib()
    badge.awakeFromNib()
    #expect(badge.runs == 1)
  }

  @Test func anActionDoesNotRetainItsOwner() {
    let control = UIControl()
    var owners: [String] = []
    do {
      let badge = Badge(frame: .zero)
      badge.addSubview(control)
      control.addAction(
        .calling(badge) { owners.append("\($0.runs)") }, for: .primaryActionTriggered)
      control.sendActions(for: .primaryActionTriggered)
    }
    control.sendActions(for: .primaryActionTriggered)
    #expect(owners == ["1"])
  }

  @Test func aStoryboardFaultIsAnErrorThatNamesIt() throws {
    let scratch = try Scratch()
    try FileManager.default.createDirectory(
      at: scratch["Main.storyboardc"], withIntermediateDirectories: true)
    let info = [
      "UIViewControllerIdentifiersToNibNames": ["HomeController": "a", "MisfiledController": "b"]
    ]
    try PropertyListEncoder().encode(info).write(to: scratch["Main.storyboardc/Info.plist"])
    let bundle = try #require(Bundle(url: scratch.url))
    UIStoryboard.scenes = [
      "HomeController": { HomeController() }, "MisfiledController": { HomeController() },
    ]
    func fault(_ make: () throws -> UIViewController) -> String? {
      #expect(throws: StoryboardError.self) { try make() }?.description
    }

    _ = try HomeController.instantiate(in: bundle)
    #expect(
      fault { try MissingController.instantiate(in: bundle) }
        == "Cannot make “MissingController” from the storyboard “Main”: no scene has that Storyboard ID."
    )
    #expect(
      fault { try MisfiledController.instantiate(in: bundle) }?.hasSuffix(
        "class is HomeController.") == true)
    #expect(
      fault { try HomeController.instantiate(from: "Other", in: bundle) }?.contains(
        "“Other”: the bundle has no") == true)
  }
}
