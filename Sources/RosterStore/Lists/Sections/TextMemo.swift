/// A small hash table from a text's bytes to a number. A lookup makes no `String`.
///
/// Each text hashes to a run of four slots. It is not remembered if all are taken, or if it is longer
/// than 256 bytes.
struct TextMemo {
  /// For a text of up to 16 bytes, `head`, `tail` and `count` identify it. A longer one is also
  /// compared with its copy at `start` in `bytes`. A `count` of -1 marks an empty slot.
  struct Slot {
    var head: UInt64 = 0
    var tail: UInt64 = 0
    var count: Int32 = -1
    var start: Int32 = 0
    var number: Int32 = 0
  }

  /// Shared until a text is remembered, so that a memo which is never used costs nothing.
  private static let emptySlots: [Slot] = .init(repeating: Slot(), count: 4099)

  private(set) var slots: [Slot] = TextMemo.emptySlots
  private(set) var bytes: [UInt8] = []

  subscript(text: UnsafeRawBufferPointer) -> Int32? {
    @inline(__always) get {
      let (head, tail, first): (UInt64, UInt64, Int) = TextMemo.digest(text)
      for index in first..<first + 4 {
        let slot: Slot = slots[index]
        if slot.head == head, slot.tail == tail, slot.count == text.count,
          text.count <= 16 || holds(text, at: Int(slot.start))
        {
          return slot.number
        }
      }
      return nil
    }
  }

  mutating func remember(_ number: Int32, for text: UnsafeRawBufferPointer) {
    let (head, tail, first): (UInt64, UInt64, Int) = TextMemo.digest(text)
    guard text.count <= 256, let index = (first..<first + 4).first(where: { slots[$0].count < 0 })
    else { return }
    slots[index] = Slot(
      head: head, tail: tail, count: Int32(text.count), start: Int32(bytes.count), number: number)
    bytes += text
  }

  private func holds(_ text: UnsafeRawBufferPointer, at start: Int) -> Bool {
    bytes.withUnsafeBytes {
      compareBytes(.init(rebasing: $0[start..<start + text.count]), text) == 0
    }
  }

  /// Returns a text's head and tail, and the first of its slots.
  ///
  /// The head is the first 8 bytes and the tail is the last 8, which overlap in a text of under 16.
  /// A text of under 8 bytes is packed into the head alone.
  ///
  /// For the slot, the head is multiplied by a large odd constant and combined with the tail, whose
  /// high half is folded onto its low half. A second multiplication lets every bit affect the top
  /// bits. The top 12 bits then choose the slot.
  @inline(__always)
  private static func digest(_ text: UnsafeRawBufferPointer) -> (UInt64, UInt64, slot: Int) {
    var head: UInt64 = 0
    var tail: UInt64 = 0
    if text.count >= 8 {
      head = text.loadUnaligned(as: UInt64.self)
      tail = text.loadUnaligned(fromByteOffset: text.count - 8, as: UInt64.self)
    } else {
      for byte in text { head = head << 8 | UInt64(byte) }
    }
    let mixed: UInt64 = (head &* 0x9E37_79B9_7F4A_7C15) ^ tail ^ tail >> 32
    return (head, tail, Int(truncatingIfNeeded: (mixed &* 0xBF58_476D_1CE4_E5B9) >> 52))
  }
}
