import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

struct HTTPBody: Sendable {
  let data: Data
  var type: String = "application/json"
}

struct HTTPReply: Sendable {
  var status: Int = 0
  var body: Data = .init()
  /// The `Retry-After` header.
  var retryAfter: String?
}

/// Carries one request to a server, and brings back the reply.
protocol HTTPTransport: Sendable {
  func send(_ request: URLRequest) async throws -> HTTPReply
}

/// A session that keeps no cache, cookies or credentials, and follows no redirect. So what a request
/// carries goes to its own address and nowhere else.
final class PrivateSession: HTTPTransport {
  private let session: URLSession
  private let listener: SessionListener = .init()

  init(usesProxy: Bool = true) {
    let settings: URLSessionConfiguration = .ephemeral
    settings.urlCache = nil
    settings.httpCookieStorage = nil
    settings.urlCredentialStorage = nil
    settings.timeoutIntervalForRequest = 90
    if !usesProxy { settings.connectionProxyDictionary = [:] }
    session = URLSession(configuration: settings, delegate: listener, delegateQueue: nil)
  }

  deinit { session.finishTasksAndInvalidate() }

  /// It does not use `data(for:)`, whose cancellation can deadlock on Linux: the handler holds the
  /// task's lock and waits for the session's queue, which needs that lock to resume the task.
  func send(_ request: URLRequest) async throws -> HTTPReply {
    try Task.checkCancellation()
    let task: URLSessionDataTask = session.dataTask(with: request)
    let (replies, reply) = AsyncThrowingStream<HTTPReply, any Error>.makeStream()
    listener.expect(task, reply)
    task.resume()
    // A cancellation ends this loop, and involves the session only afterwards.
    for try await first in replies { return first }
    task.cancel()
    throw CancellationError()
  }
}

private final class SessionListener: NSObject, URLSessionDataDelegate, @unchecked Sendable {
  typealias Answer = AsyncThrowingStream<HTTPReply, any Error>.Continuation

  private let lock: NSLock = .init()
  /// By each running task's number: where its reply goes, and its body so far.
  private var answers: [Int: Answer] = [:]
  private var bodies: [Int: Data] = [:]

  func expect(_ task: URLSessionTask, _ answer: Answer) {
    let number: Int = task.taskIdentifier
    lock.withLock { answers[number] = answer }
  }

  func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
    let number: Int = dataTask.taskIdentifier
    lock.withLock { bodies[number, default: Data()] += data }
  }

  func urlSession(
    _ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?
  ) {
    finish(task, with: task.response, error: error)
  }

  func urlSession(
    _ session: URLSession, task: URLSessionTask,
    willPerformHTTPRedirection response: HTTPURLResponse,
    newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
  ) { completionHandler(nil) }

  /// A 401 that asks for credentials is a reply like any other. On Linux it would never end by itself.
  func urlSession(
    _ session: URLSession, task: URLSessionTask, didReceive challenge: URLAuthenticationChallenge,
    completionHandler:
      @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
  ) {
    guard let response = challenge.failureResponse as? HTTPURLResponse, response.statusCode == 401
    else {
      return completionHandler(.performDefaultHandling, nil)
    }
    finish(task, with: response, error: nil)
    completionHandler(.cancelAuthenticationChallenge, nil)
  }

  private func finish(_ task: URLSessionTask, with response: URLResponse?, error: (any Error)?) {
    let number: Int = task.taskIdentifier
    let (answer, body): (Answer?, Data?) = lock.withLock {
      (answers.removeValue(forKey: number), bodies.removeValue(forKey: number))
    }
    guard error == nil, let response = response as? HTTPURLResponse else {
      return answer?.finish(throwing: error ?? URLError(.badServerResponse)) ?? ()
    }
    answer?.yield(
      HTTPReply(
        status: response.statusCode, body: body ?? Data(),
        retryAfter: response.value(forHTTPHeaderField: "Retry-After")))
  }
}
