import Foundation
import Testing

@testable import RosterSync

#if os(Linux)
  /// On Linux, `URLSession` takes its proxy from the environment. That is the whole process's, so
  /// these tests pass one of their own.
  struct ProxyVariableTests {
    @Test(arguments: ["http_proxy", "all_proxy", "ALL_PROXY"], ["", "localhost", "127.0.0.10"])
    func plainHTTPThroughAProxyIsRefused(variable: String, exceptions: String) throws {
      let url = try #require(URL(string: "http://127.0.0.1:5984/db"))
      let environment = [variable: "http://proxy.invalid:3128", "no_proxy": exceptions]
      let error = #expect(throws: SyncError.self) {
        try CouchAddress(url, environment: environment)
      }
      #expect(error?.code == .badAddress)
      #expect(error?.description.contains("Add 127.0.0.1 to no_proxy") == true)
    }

    @Test(arguments: ["no_proxy", "NO_PROXY"], ["*", "127.0.0.1", "localhost, 127.0.0.1"])
    func plainHTTPPastTheProxyIsAllowed(variable: String, exceptions: String) throws {
      let url = try #require(URL(string: "http://127.0.0.1:5984/db"))
      let environment = ["http_proxy": "http://proxy.invalid:3128", variable: exceptions]
      let address = try CouchAddress(url, environment: environment)
      #expect(address.isPlain)
    }

    @Test func httpsMayGoThroughAProxy() throws {
      let url = try #require(URL(string: "https://example.com/db"))
      let address = try CouchAddress(url, environment: ["all_proxy": "http://proxy.invalid:3128"])
      #expect(!address.isPlain)
    }
  }
#endif
