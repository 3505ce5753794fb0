import RosterFlow
import RosterWebKit
import Testing
import WebKit

@MainActor struct WebKitTests {
  let view = WKWebView()

  @Test func aTypedAddressLoadsAndABadOneIsReported() throws {
    try view.load(" example.com/a ")
    #expect(throws: AddressError.self) { try view.load("https://") }
    #expect(view.url?.absoluteString == "https://example.com/a")
  }

  @Test func eachNavigationIsPutToThePolicyOfTheMoment() async throws {
    var refused: [String?] = []
    let gate = NavigationGate(try AllowedSites(["example.com"])) { refused.append($0.host) }
    let delegate = GatedNavigationDelegate(view, gate: gate)
    #expect(await view.wouldNavigate(to: URL(string: "https://www.example.com")))
    #expect(await !view.wouldNavigate(to: URL(string: "https://notexample.com")))
    #expect(await !view.wouldNavigate(to: nil))
    delegate.gate.policy = try AllowedSites(["notexample.com"])
    #expect(await view.wouldNavigate(to: URL(string: "https://notexample.com")))
    #expect(refused == ["notexample.com"])
  }

  @Test func theViewKeepsItsLatestDelegateForAsLongAsItLives() async throws {
    var view: WKWebView? = WKWebView()
    let gate = NavigationGate(try AllowedSites(["example.com"]))
    weak var delegate: GatedNavigationDelegate?
    delegate = view.map { GatedNavigationDelegate($0, gate: gate) }
    #expect(await view?.wouldNavigate(to: URL(string: "https://notexample.com")) == false)
    weak var next: GatedNavigationDelegate?
    next = view.map { GatedNavigationDelegate($0, gate: gate) }
    #expect(delegate == nil && next != nil)
    view = nil
    #expect(next == nil)
  }

  @Test func aRefusedOrReplacedLoadIsNotAFailure() throws {
    let delegate = GatedNavigationDelegate(view, gate: NavigationGate(try AllowedSites([])))
    var codes: [Int] = []
    delegate.onFailure = { codes.append(($0 as NSError).code) }
    for (domain, code) in [
      ("WebKitErrorDomain", 102), (NSURLErrorDomain, -999), (NSURLErrorDomain, -1003),
    ] {
      delegate.webView(
        view, didFailProvisionalNavigation: nil, withError: NSError(domain: domain, code: code))
      delegate.webView(view, didFail: nil, withError: NSError(domain: domain, code: code))
    }
    delegate.webViewWebContentProcessDidTerminate(view)
    #expect(codes == [-1003, -1003, WKError.Code.webContentProcessTerminated.rawValue])
  }
}
