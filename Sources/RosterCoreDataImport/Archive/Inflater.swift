import RosterStore

/// Expands raw DEFLATE data (RFC 1951). Foundation does so only on Apple systems.
struct Inflater {
  /// Bytes of output, far more than any app's model takes.
  private static let limit: Int = 32 << 20
  private static let damaged: Misfit = .init("it is not DEFLATE data")

  /// A canonical Huffman code: the symbols that have each length, in order.
  private typealias Code = [[Int]]

  private let input: [UInt8]
  private var position: Int = 0
  private var output: [UInt8] = []

  static func inflate(_ input: [UInt8]) throws -> [UInt8] {
    var inflater = Inflater(input: input)
    while true {
      let isLast: Bool = try inflater.bits(1) == 1
      try inflater.block()
      if isLast { return inflater.output }
    }
  }

  private static func code(_ lengths: some Collection<Int>) -> Code {
    var code = Code(repeating: [], count: 16)
    for (symbol, length) in lengths.enumerated() { code[length].append(symbol) }
    return code
  }

  private mutating func bits(_ count: Int) throws -> Int {
    guard position + count <= input.count * 8, output.count <= Inflater.limit else {
      throw Inflater.damaged
    }
    defer { position += count }
    return (position..<position + count).reduce(0) {
      $0 | Int(input[$1 >> 3] >> ($1 & 7) & 1) << ($1 - position)
    }
  }

  private mutating func symbol(_ code: Code) throws -> Int {
    var rank = 0
    for symbols in code.dropFirst() {
      rank = try rank << 1 | bits(1)
      if rank < symbols.count { return symbols[rank] }
      rank -= symbols.count
    }
    throw Inflater.damaged
  }

  private mutating func block() throws {
    switch try bits(2) {
    case 0:
      position = (position + 7) & ~7
      let length: Int = try bits(32) & 0xFFFF
      for _ in 0..<length { output.append(UInt8(try bits(8))) }
    case 1:
      let lengths: [Int] = (0..<288).map { $0 < 144 || $0 >= 280 ? 8 : $0 < 256 ? 9 : 7 }
      try expand(Inflater.code(lengths), Inflater.code(repeatElement(5, count: 30)))
    case 2:
      let (literals, distances): (Int, Int) = (try bits(5) + 257, try bits(5) + 1)
      let lengths: [Int] = try codeLengths(literals + distances)
      try expand(Inflater.code(lengths[..<literals]), Inflater.code(lengths[literals...]))
    default: throw Inflater.damaged
    }
  }

  private mutating func codeLengths(_ count: Int) throws -> [Int] {
    let order: [Int] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]
    var header: [Int] = order.map { _ in 0 }
    for symbol in order.prefix(try bits(4) + 4) { header[symbol] = try bits(3) }
    let code: Code = Inflater.code(header)
    var lengths: [Int] = []
    while lengths.count < count {
      switch try symbol(code) {
      case 16: lengths += repeatElement(lengths.last ?? 0, count: try bits(2) + 3)
      case 17: lengths += repeatElement(0, count: try bits(3) + 3)
      case 18: lengths += repeatElement(0, count: try bits(7) + 11)
      case let length: lengths.append(length)
      }
    }
    return lengths
  }

  private mutating func expand(_ literals: Code, _ distances: Code) throws {
    while true {
      let next: Int = try symbol(literals)
      if next == 256 { return }
      guard next > 256 else {
        output.append(UInt8(next))
        continue
      }
      let length: Int = try next == 285 ? 258 : 3 + number(next - 257, step: 4)
      let distance: Int = try 1 + number(symbol(distances), step: 2)
      guard distance <= output.count else { throw Inflater.damaged }
      for _ in 0..<length { output.append(output[output.count - distance]) }
    }
  }

  /// Each `step` symbols span twice the range of those before, with one more bit to choose in it.
  private mutating func number(_ symbol: Int, step: Int) throws -> Int {
    guard symbol >= step else { return symbol }
    let extra: Int = symbol / step - 1
    return try (step + symbol % step) << extra + bits(extra)
  }
}
