import RosterFlow
import RosterUIKit
import Testing
import UIKit

@testable import Support

private final class Tour: Coordinator {
  let flow: Flow<UIViewController, Void>
  let begin: (Tour) -> Void

  init(_ navigator: any Navigator<UIViewController>, begin: @escaping (Tour) -> Void) {
    flow = Flow(navigator)
    self.begin = begin
  }

  func start() { begin(self) }
}

@MainActor private func screen(_ title: String) -> UIViewController {
  let screen = UIViewController()
  screen.title = title
  return screen
}

@MainActor final class NavigatorTests {
  private final class OwnDelegate: NSObject, UINavigationControllerDelegate {}

  private let window = UIWindow()
  private let stack = UINavigationController()
  private let root: Tour
  private var finishes = 0
  private weak var child: Tour?

  init() async {
    window.rootViewController = stack
    root = Tour(StackNavigator(stack)) { $0.replaceRoot(with: screen("root")) }
    root.start()
    await window.settle()
  }

  private var titles: [String?] { stack.viewControllers.map(\.title) }

  private func startChild(_ begin: @escaping (Tour) -> Void) async {
    let tour = Tour(root.navigator, begin: begin)
    child = tour
    root.start(tour) { [unowned self] _ in finishes += 1 }
    await window.settle()
  }

  private func expectChildHasGone() {
    #expect(finishes == 1)
    #expect(child == nil)
    #expect(titles == ["root"])
    #expect(stack.presentedViewController == nil)
    #expect(window.faults.all == [])
  }

  @Test func theBackButtonFinishesTheChildAndReleasesItsScreens() async {
    let delegate = OwnDelegate()
    stack.delegate = delegate
    await startChild {
      $0.push(screen("a"))
      $0.push(screen("b"))
    }
    #expect(titles == ["root", "a", "b"])
    weak var top: UIViewController?
    top = stack.viewControllers.last
    stack.setViewControllers([stack.viewControllers[0]], animated: true)
    await window.settle()
    expectChildHasGone()
    #expect(top == nil)
    #expect(stack.delegate === delegate)
  }

  @Test func onlyACompletedSwipeFinishesTheChild() async {
    await startChild { $0.push(screen("a")) }
    for isCancelled in [true, false] {
      let swipe = stack.beginSwipe()
      await window.settle()
      #expect(finishes == 0)
      swipe?.end(cancelled: isCancelled)
    }
    await window.settle()
    expectChildHasGone()
  }

  @Test func onlyACompletedDragFinishesASheet() async {
    await startChild { $0.present(screen("sheet")) }
    for isCancelled in [true, false] {
      let drag = stack.presentedViewController?.beginDrag()
      await window.settle()
      #expect(finishes == 0)
      drag?.end(cancelled: isCancelled)
    }
    await window.settle()
    expectChildHasGone()
  }

  @Test(arguments: [true, false]) func aPushDuringASwipeFollowsIt(isCancelled: Bool) async {
    await startChild { $0.push(screen("a")) }
    let swipe = stack.beginSwipe()
    root.push(screen("late"))
    swipe?.end(cancelled: isCancelled)
    await window.settle()
    #expect(titles == (isCancelled ? ["root", "a", "late"] : ["root", "late"]))
    #expect(finishes == (isCancelled ? 0 : 1))
  }

  @Test func aChildWithAStackInASheetEndsWhenItIsDraggedAway() async {
    let inner = UINavigationController()
    root.start(Tour(StackNavigator(inner)) { $0.push(screen("form")) }, presenting: inner) {
      [unowned self] _ in finishes += 1
    }
    await window.settle()
    #expect(inner.viewControllers.map(\.title) == ["form"])
    inner.beginDrag()?.end()
    await window.settle()
    expectChildHasGone()
  }

  @Test func anAlertThatHasDismissedItselfTakesNoOtherSheetAlong() async {
    let alert = UIAlertController(title: "Sure?", message: nil, preferredStyle: .alert)
    alert.addAction(UIAlertAction(title: "No", style: .cancel) { [root] _ in root.dismiss() })
    root.present(screen("sheet"))
    root.present(alert)
    await window.settle()
    alert.tap("No")
    await window.settle()
    #expect(root.navigator.sheets.map(\.title) == ["sheet"])
    #expect(stack.presentedViewController?.title == "sheet")
  }

  @Test func aSheetWaitsForTheWindow() async {
    stack.view.removeFromSuperview()
    await startChild { $0.present(screen("sheet")) }
    window.addSubview(stack.view)
    await window.settle()
    #expect(stack.presentedViewController?.title == "sheet")
  }

  @Test func aRefusedSheetFinishesItsChildAndLaterOnesAreShown() async {
    let refused = screen("refused")
    refused.refusesPresentation = true
    await startChild { $0.present(refused) }
    expectChildHasGone()
    root.present(refused)
    root.present(screen("next"))
    await window.settle()
    #expect(stack.presentedViewController?.title == "next")
    #expect(root.navigator.sheets.map(\.title) == ["next"])
  }

  @Test func changesWaitWhileTheTopSheetIsOutsideTheWindow() async {
    let first = screen("first")
    root.present(first)
    await window.settle()
    first.view.removeFromSuperview()
    root.dismiss()
    root.present(screen("second"))
    await window.settle()
    window.addSubview(first.view)
    await window.settle()
    #expect(stack.presentedViewController?.title == "second" && window.faults.all == [])
  }

  @Test(arguments: 0..<6) func randomNavigationNeverInterruptsATransition(seed: Int) async {
    var random = SeededRandom(seed: seed)
    var starts = 0
    for _ in 0..<150 {
      let sheet = root.navigator.sheets.last
      switch random.below(9) {
      case 0, 1, 2:
        let presents = random.below(3) == 0
        starts += 1
        root.start(
          Tour(root.navigator) { presents ? $0.present(screen("s")) : $0.push(screen("p")) }
        ) { [unowned self] _ in finishes += 1 }
      case 3: root.pop()
      case 4: root.dismiss()
      case 5: (root.children.randomElement(using: &random) as? Tour)?.finish()
      case 6 where window.transitions.isEmpty && sheet?.presentedViewController == nil:
        _ = sheet?.beginDrag() ?? (stack.viewControllers.count > 1 ? stack.beginSwipe() : nil)
      default:
        for transition in window.transitions {
          transition.end(cancelled: transition.initiallyInteractive && random.below(2) == 0)
        }
        await window.settle()
        let sheets = Array(
          sequence(first: stack as UIViewController) { $0.presentedViewController }.dropFirst())
        #expect(root.navigator.sheets == sheets)
        #expect(root.navigator.stack == stack.viewControllers)
        #expect(root.children.count == sheets.count + titles.count - 1)
      }
    }
    #expect(starts == finishes + root.children.count)
    #expect(window.faults.all == [])
  }
}
