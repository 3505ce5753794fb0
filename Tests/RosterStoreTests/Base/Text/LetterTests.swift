import Foundation
import Testing

@testable import RosterStore

struct LetterTests {
  @Test(arguments: [
    ("zh_CN", "陈静:C 李明:L 张伟:Z 阿姨:A 欧阳:O Alice:A"), ("zh_TW", "王:4劃 李:7劃 Bob:B"),
    ("zh@collation=zhuyin", "李:ㄌ 陈:ㄔ"), ("ja", "がっこう:か タナカ:た ｽｽﾞｷ:さ をの:わ ヴィ:あ 木村:#"),
    ("ko", "까치:ㄱ 강남:ㄱ 하늘:ㅎ 金:ㄱ ㄴㄴ:ㄴ"), ("uk", "Їжак:Ї ірина:І Ґудзь:Ґ"),
    ("ru", "Ёж:Е Йод:Й Їжак:І"), ("cs", "Chata:CH chata:CH Cibule:C Čaj:Č Ábel:A"),
    ("hu", "Dzsungel:DZS Dzéta:DZ Szabó:SZ Sas:S Őz:Ö Ágnes:A"), ("hr", "Ljubo:LJ Džep:DŽ Đuro:Đ"),
    ("sr_Latn", "Đorđe:Đ Njegoš:NJ"), ("sv", "Åsa:Å Ødegård:Ö Über:Y Émile:E"),
    ("da", "Aarhus:Å Abel:A Ärlig:Æ"), ("nb_NO", "Aasen:Å Øy:Ø"), ("es", "Ñu:Ñ Chile:C"),
    ("tr", "ırmak:I istanbul:İ Ğ:Ğ"), ("pl", "Łódź:Ł Ącki:Ą"), ("de", "Äpfel:A ßa:S Aachen:A"),
    ("vi", "Đức:Đ Ấn:Â"), ("th", "เกา:ก แขก:ข"), ("fa", "آرش:آ كتاب:ک"), ("ar", "أحمد:ا آمنة:ا"),
    ("am", "ሉሲ:ለ"), ("en", "Þór:Þ Ærø:A 木:木 がき:か 7up:#"),
  ])
  func aLanguageFilesNamesAsItsPhoneBookDoes(identifier: String, names: String) {
    let alphabet = Alphabet(Locale(identifier: identifier))
    for pair in names.split(separator: " ").map({ $0.split(separator: ":").map(String.init) }) {
      for name in [pair[0], " \u{200E}" + pair[0], pair[0].decomposedStringWithCanonicalMapping] {
        #expect(
          Array(alphabet.letter(of: name).utf8) == Array(pair[1].utf8),
          "\(name) \(alphabet.letter(of: name))")
      }
    }
  }

  @Test(arguments: [
    ("까치", "ㄱ"), ("한글", "ㅎ"), ("ガス", "か"), ("เกา", "ก"), ("کامران", "ک"), ("آرش", "ا"),
    ("Їжак", "І"),
    ("άλφα", "Α"), ("გიორგი", "გ"), ("किरण", "क"), (" Bo", "B"), ("\u{200E}cy", "C"), ("×", "#"),
    ("™", "#"), ("Ⓐ", "#"), (" ", "#"), ("", "#"),
  ])
  func withNoLanguageALetterIsOneThatItsReadersKnow(name: String, letter: String) {
    #expect(Array(FirstLetter.of(name).utf8) == Array(letter.utf8))
  }
}
