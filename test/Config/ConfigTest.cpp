#include "lib/Config/Configuration.h"
#include "test/Edit/Sandbox.h"

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

namespace kerf {
namespace {

constexpr RuleOption Limit{"limit", 5, 1, 9};
const Rule Rules[] = {
    {.Name = "kerf-one", .Options = Limit}, {"kerf-two"}, {"kerf-three"}};

class ConfigTest : public Sandbox {
protected:
  Expected<ConfigFile> parse(StringRef Text) {
    write(".kerf.yaml", Text);
    return readConfigFile(path(".kerf.yaml"), Rules);
  }

  std::string mistakeIn(StringRef Text) {
    return toString(parse(Text).takeError());
  }

  void configure(StringRef Folder, StringRef Text) {
    ASSERT_FALSE(sys::fs::create_directories(path(Folder)));
    write((Folder + "/.kerf.yaml").str(), Text);
  }

  static std::vector<StringRef> enabled(const Settings &Of) {
    return {Of.Enabled.keys().begin(), Of.Enabled.keys().end()};
  }
};

TEST_F(ConfigTest, ReadsEverySpellingAlike) {
  for (const StringRef Text :
       {"checks: -kerf-one,-kerf-two\nexclude: ['*.h', a b]\nadvice: true",
        "\xEF\xBB\xBF---\r\n\r\nchecks:\r\n  - -kerf-one\r\n\r\n  - "
        "'-kerf-two' \r\n"
        "exclude:\r\n- \"*.h\"\r\n- a b # caf\xE9\r\nadvice: Yes\r\n...\r\n",
        "{\"checks\": \"-kerf-one,-kerf-two\",\n\t\"exclude\": [\"*.h\", \"a "
        "b\"], \"advice\": true}",
        "version: '1'\nchecks: >\r\n  -kerf-one,-kerf-two\r\nexclude: "
        "[\"*.h\",\n  'a b',]\nadvice: on\noptions:\n"}) {
    Expected<ConfigFile> File = parse(Text);
    ASSERT_EQ(toString(File.takeError()), "") << Text.str();
    EXPECT_EQ(File->Checks, "-kerf-one,-kerf-two");
    EXPECT_THAT(File->Excludes, ElementsAre("*.h", "a b"));
    EXPECT_EQ(File->Advice, true);
  }
  EXPECT_EQ(mistakeIn(""), "");
  EXPECT_EQ(mistakeIn("# nothing\r\n"), "");
}

TEST_F(ConfigTest, NamesEachMistakeAndItsPlace) {
  const std::pair<std::string, StringRef> Cases[] = {
      {"\r\nexcludes: x",
       ".kerf.yaml:2:1: unknown key 'excludes'; did you mean 'exclude'?"},
      {"Checks: x", "did you mean 'checks'?"},
      {"launch_wrappers: x", "did you mean 'launch-wrappers'?"},
      {"checks: kerf-thre", "did you mean 'kerf-three'?"},
      {"options: {kerf-on: {}}", "did you mean 'kerf-one'?"},
      {"options: {kerf-one: {limt: 2}}", "did you mean 'limit'?"},
      {"options: {kerf-one: {limit: 10}}", "from 1 to 9"},
      {"advice: maybe", "true or false"},
      {"advice: true\nadvice: false", "given twice"},
      {"exclude: *.h", "needs quotes"},
      {"exclude: ['[']", "glob"},
      {"exclude: caf\xE9", "not UTF-8"},
      {std::string("\xFF\xFE"
                   "a\0",
                   4),
       "not UTF-8"},
      {"launch-wrappers: [run()]", "not the name of a function"},
      {"extra-args: -DA -DB", "one value or several"},
      {"exclude: a,b", "one value or several"},
      {"advice:\nchecks: ''", "a value is missing"},
      {"advice:\u00A0true", "no-break spaces"},
      {"options:\n\tkerf-one:\n\t\tlimit: x", "tabs"},
      {"version: 2", "reads version 1"},
      {"- checks", "expected 'key: value'"},
      {"checks: 'open", ".kerf.yaml:1:"},
      {"advice: true\n---\nadvice: false", "end of the file"},
      {"exclude: " + std::string(100000, '['), "expected one value"}};
  for (const auto &[Text, Message] : Cases)
    EXPECT_THAT(mistakeIn(Text), HasSubstr(Message.str()))
        << Text.substr(0, 40);
}

TEST_F(ConfigTest, TheNearestFileCounts) {
  configure("", "checks: -kerf-one\nextra-args: -DA\nexclude: [old]");
  configure("own", "checks: -kerf-two");
  configure("heir", "inherit: true\nchecks: -kerf-two\nextra-args: -DB");
  configure("old", "not: read");
  Configuration Config(Rules, {}, Tree.Root);
  EXPECT_THAT(enabled(Config.at(path("src/deep/a.cu"))),
              UnorderedElementsAre("kerf-two", "kerf-three"));
  EXPECT_THAT(enabled(Config.at("/elsewhere/a.cu")),
              UnorderedElementsAre("kerf-two", "kerf-three"));
  EXPECT_THAT(enabled(Config.at(path("own/a.cu"))),
              UnorderedElementsAre("kerf-one", "kerf-three"));
  EXPECT_THAT(enabled(Config.at(path("heir/a.cu"))), ElementsAre("kerf-three"));
  EXPECT_THAT(Config.at(path("heir/a.cu")).ForBuild.ExtraArguments,
              ElementsAre("-DA", "-DB"));
  for (const std::string &File : {path("old/a.cu"), path("own/old/a.cu")})
    EXPECT_TRUE(cantFail(Config.settingsForBuild(File)).IsExcluded);
}

TEST_F(ConfigTest, TheCommandLineGoesOnFromTheFileOrReplacesIt) {
  configure("", "checks: -kerf-one");
  Configuration Fewer(Rules, {.Checks = "-kerf-two"}, Tree.Root);
  EXPECT_THAT(enabled(Fewer.at(path("a.cu"))), ElementsAre("kerf-three"));
  Configuration Other(Rules, {.Checks = "kerf-one"}, Tree.Root);
  EXPECT_THAT(enabled(Other.at(path("a.cu"))), ElementsAre("kerf-one"));
}

TEST_F(ConfigTest, AGivenFileCountsAsTheRoots) {
  configure("", "not: read");
  configure("ci", "exclude: src/old");
  Configuration Config(Rules, {.File = path("ci/.kerf.yaml")}, Tree.Root);
  EXPECT_TRUE(
      cantFail(Config.settingsForBuild(path("src/old/a.cu"))).IsExcluded);
}

TEST_F(ConfigTest, OnlyFoldersBelowTheRootAreThirdParties) {
  const Settings Defaults;
  EXPECT_TRUE(Defaults.isThirdParty("/p/src/ThirdParty/x/a.h", "/p"));
  EXPECT_FALSE(Defaults.isThirdParty("/vendor/p/a.h", "/vendor/p"));
  EXPECT_FALSE(Defaults.isThirdParty("/p/external_field/vendor", "/p"));
}

} // namespace
} // namespace kerf
