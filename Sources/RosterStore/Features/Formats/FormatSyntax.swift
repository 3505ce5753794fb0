/// A parsed format string, with its arguments in place. Its names are not checked yet.
indirect enum FormatSyntax {
  case all([FormatSyntax])
  case any([FormatSyntax])
  case not(FormatSyntax)
  case comparison(FormatComparison)
}

/// `ANY left operation[options] right`.
struct FormatComparison {
  /// `NONE` is `NOT ANY`.
  enum Quantifier { case any, all }

  enum Operation: Equatable {
    case compare(Comparison)
    case text(TextOperation)
    case member
    case between
  }

  var quantifier: Quantifier?
  var left: FormatOperand
  var operation: Operation
  /// True for `!=`, which is `==` negated for each value. So `ANY tags != 'a'` means that some tag
  /// differs, and not that none is equal.
  var isNegated: Bool = false
  var options: TextOptions = .init()
  var right: FormatOperand
  /// Where the operator stands.
  let offset: Int
}

/// One side of a comparison.
struct FormatOperand {
  enum OperandContent {
    case path([PathName])
    case constant(FormatConstant)
    /// A list in braces with at least one path. A list of constants alone is a `constant`.
    case list([FormatOperand])
  }

  let content: OperandContent
  let offset: Int

  var constant: FormatConstant? {
    if case .constant(let constant) = content { constant } else { nil }
  }
}

/// One name in a dotted path, or a subscript or a mask there.
struct PathName {
  var text: String
  let offset: Int
  /// Written as `#name` or given for `%K`, so never a keyword.
  var isEscaped: Bool = false
  /// For `[0]`, `[LAST]` and `& 4`, which have no name.
  var selector: PropertyPath.PathStep?
}

struct FormatToken {
  enum TokenContent {
    case symbol(String)
    case path([PathName])
    case constant(FormatConstant)
    case end
  }

  let content: TokenContent
  let offset: Int

  /// The text to compare with keywords and operators: a symbol as it is, or a single unescaped word
  /// in capitals. Empty for any other token.
  var spelling: String {
    switch content {
    case .symbol(let symbol): symbol
    case .path(let names) where names.count == 1 && !names[0].isEscaped: names[0].text.uppercased()
    default: ""
    }
  }
}
