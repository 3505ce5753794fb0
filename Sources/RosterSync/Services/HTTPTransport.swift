import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Carries one request to a server, and brings back the reply.
protocol HTTPTransport: Sendable {
  func send(_ request: URLRequest) async throws -> (status: Int, body: Data)
}

/// A session that keeps no cache, cookies or credentials, and follows no redirect. So what a request
/// carries goes to its own address and nowhere else.
final class PrivateSession: HTTPTransport {
  private let session: URLSession

  init() {
    let settings: URLSessionConfiguration = .ephemeral
    settings.urlCache = nil
    settings.httpCookieStorage = nil
    settings.urlCredentialStorage = nil
    settings.timeoutIntervalForRequest = 90
    session = URLSession(configuration: settings, delegate: RedirectRefuser(), delegateQueue: nil)
  }

  deinit { session.finishTasksAndInvalidate() }

  func send(_ request: URLRequest) async throws -> (status: Int, body: Data) {
    let (body, response): (Data, URLResponse) = try await session.data(for: request)
    return ((response as? HTTPURLResponse)?.statusCode ?? 0, body)
  }
}

private final class RedirectRefuser: NSObject, URLSessionTaskDelegate {
  func urlSession(
    _ session: URLSession, task: URLSessionTask,
    willPerformHTTPRedirection response: HTTPURLResponse,
    newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
  ) { completionHandler(nil) }
}
