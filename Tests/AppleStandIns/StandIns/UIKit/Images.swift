public final class UIImage: NSObject, Sendable {
  private let data: Data

  public init?(data: Data) { self.data = data }

  public func pngData() -> Data? { data }
}

public final class UIImageView: UIView {
  public var image: UIImage?
}

public final class UIPasteboard: NSObject, @unchecked Sendable {
  public static let general: UIPasteboard = .init()

  public var image: UIImage?
}
