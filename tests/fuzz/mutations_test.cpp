#include "tests/fuzz/parsers.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"

namespace limen::testing {

/// The quick, seeded form of what limen-fuzz does.
class MutationsTest : public QObject {
  Q_OBJECT

 private slots:
  void damagedInputIsReadOrRefused() {
    Dice dice(1);
    for (const std::string& seed : parserSeeds()) {
      for (int round = 0; round < 40; ++round) {
        std::string bytes = seed;
        for (int change = dice.between(1, 4); change > 0; --change) {
          // A TIFF's tags are near its start or its end.
          const int offset = dice.between(
              1, std::min(static_cast<int>(bytes.size()) - 1, dice.oneIn(2) ? 300 : 9999));
          const std::size_t at = dice.oneIn(2) ? offset : bytes.size() - offset;
          const auto with = dice.among<std::string_view>(
              {"\xFF", "0", "-1", "99999999999", "\"", "[", "1e999", "\x01"});
          bytes.replace(at, dice.oneIn(2) ? with.size() : 1, with);
        }
        QCOMPARE(errorOf([&] { feedParser(bytes); }), "");
      }
    }
  }
};

const bool kMutationsRegistered = registerSuite<MutationsTest>("mutations");

}  // namespace limen::testing

#include "mutations_test.moc"
