// `histeq equalize`, as it is called from a shell.

#include <sched.h>

#include <set>

#include "reference/pictures/plain.hpp"
#include "runner/equalize/engine.hpp"
#include "tests/support.hpp"

namespace histeq {
namespace {

using testing::AllOf;
using testing::ElementsAre;

Image make_image(unsigned channels, unsigned depth = 1, Size size = {61, 47}) {
  return {size, channels, depth,
          make_scene("photo", {size.width * channels * depth, size.height}, 5)};
}

class Equalize : public testing::Test {
 protected:
  Equalize() { write_image(folder / "in/a.png", gray); }

  [[nodiscard]] Ran equalize(Command arguments) const {
    arguments.insert(arguments.begin(), "equalize");
    return run_histeq(folder, arguments);
  }

  // Runs a shell script in which "$0" is the runner.
  [[nodiscard]] Finished shell(const std::string& script) const {
    return run({"env", "-C", folder, "sh", "-c", script, kit::programs() / "histeq"}, Seconds(120));
  }

  [[nodiscard]] std::set<std::string> files_in(const char* name) const {
    std::set<std::string> names;
    std::error_code missing;
    for (const fs::path& path : fs::recursive_directory_iterator(folder / name, missing)) {
      if (!fs::is_directory(path)) names.insert(path.lexically_relative(folder / name));
    }
    return names;
  }

  [[nodiscard]] Bytes pixels_of(const char* name) const { return read_image(folder / name).bytes; }

  const fs::path folder = test_folder();
  const Image gray = make_image(1);
  const Bytes equalized = reference::equalize(gray.bytes);
};

TEST_F(Equalize, KeepsColourAlphaAndSixteenBits) {
  for (const unsigned channels : {1, 2, 3, 4}) {
    for (const unsigned depth : {1, 2}) {
      const Image image = make_image(channels, depth);
      write_image(folder / "照片 1.PNG", image);
      EXPECT_EQ(equalize({"照片 1.PNG", "-o", "b.png"}).output,
                "Wrote b.png: 61x47, equalized on the CPU.\n");
      EXPECT_TRUE(pixels_of("b.png") == reference::equalize_image(image).bytes);
    }
  }
}

TEST_F(Equalize, TakesGrayAndTheOptionsOfClahe) {
  write_image(folder / "c.ppm", make_image(3));
  ASSERT_EQ(
      equalize({"c.ppm", "-o", "b.pgm", "--gray", "--clahe", "--clip", "3.5", "--grid", "2x5"})
          .status,
      0);
  EXPECT_EQ(pixels_of("b.pgm"),
            reference::clahe(reference::to_gray(make_image(3)).bytes, 61, 47, {3.5, 2, 5}));
}

TEST_F(Equalize, MirrorsAFolderAndGoesOnPastBadFiles) {
  write_image(folder / "in/deeper/B.BMP", gray);
  fs::copy(folder / "in/a.png", folder / "in/no extension");
  write_file(folder / "in/0 empty.jpg", "");
  write_file(folder / "in/a.webp", "RIFF....WEBPVP8 ");
  write_file(folder / "in/notes.txt", "BMX photographs");
  write_file(folder / "in/._a.png", "from a Mac");
  for (int again = 0; again < 2; ++again) {
    const Ran ran = equalize({"in", "missing.png", "in/a.png", "-o", "in/out"});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.output,
                HasSubstr(fmt::format("Wrote {} of 6 images to in/out", again == 0 ? 3 : 0)));
    EXPECT_THAT(ran.errors, AllOf(HasSubstr("0 empty.jpg: the file is empty"),
                                  HasSubstr("a.webp: it is WebP"), HasSubstr("missing.png")));
  }
  EXPECT_THAT(files_in("in/out"), ElementsAre("a.png", "deeper/B.BMP", "no extension.png"));
  EXPECT_EQ(pixels_of("in/out/deeper/B.BMP"), equalized);
}

TEST_F(Equalize, ReplacesNothingInAFolderUnaskedAndSoResumes) {
  for (const char* name : {"b.png", "c.png", "d.png"})
    fs::copy(folder / "in/a.png", folder / "in" / name);
  write_file(folder / "out/a.png", "another day's");
  write_file(folder / "out/b.png", "protected");
  fs::permissions(folder / "out/b.png", fs::perms::owner_read);
  fs::create_symlink("../linked.png", folder / "out/c.png");
  const Ran first = equalize({"in", "-o", "out"});
  EXPECT_EQ(first.status, 0);
  EXPECT_THAT(first.output,
              AllOf(HasSubstr("Wrote 1 of 4"), HasSubstr("Skipped 3"), HasSubstr("--overwrite")));
  EXPECT_THAT(first.errors, AllOf(HasSubstr("skipped out/a.png"), HasSubstr("skipped out/c.png")));
  EXPECT_THAT(equalize({"in/a.png", "-o", "out"}).output, HasSubstr("Skipped 1"));
  EXPECT_EQ(read_file(folder / "out/a.png"), "another day's");

  const Ran again = equalize({"in", "-o", "out", "--overwrite"});
  EXPECT_EQ(again.status, 2);
  EXPECT_THAT(again.errors, HasSubstr("out/b.png: it is read-only"));
  EXPECT_EQ(read_file(folder / "out/b.png"), "protected");
  for (const char* name : {"out/a.png", "linked.png", "out/d.png"})
    EXPECT_EQ(pixels_of(name), equalized);
}

TEST_F(Equalize, NamesEachImageOfAFolderThatItCannotRead) {
  for (const char* name : {"raw.CR3", "scan.jp2", "cut.tga", "notes.txt"})
    write_file(folder / "in" / name, "unknown");
  fs::create_symlink("gone", folder / "in/lost.tif");
  const Ran ran = equalize({"in", "-o", "out"});
  EXPECT_EQ(ran.status, 2);
  for (const std::string name : {"raw.CR3", "scan.jp2", "cut.tga", "lost.tif"})
    EXPECT_THAT(ran.errors, HasSubstr("cannot read in/" + name));
  EXPECT_THAT(ran.output,
              AllOf(HasSubstr("Wrote 1 of 5"), HasSubstr("Left out 1 file that is no image")));
}

// The limit on the size of files raises a signal in the middle of the write.
TEST_F(Equalize, LeavesNothingBehindWhenASignalEndsIt) {
  EXPECT_THAT(
      shell("ulimit -c 0; ulimit -f 1; \"$0\" equalize in -o out --format pgm; kill -l $?").output,
      testing::EndsWith("XFSZ\n"));
  EXPECT_THAT(files_in("out"), testing::IsEmpty());
}

TEST_F(Equalize, NeverReplacesAnInputUnasked) {
  fs::create_symlink("in/a.png", folder / "link.png");
  fs::create_directory_symlink("in", folder / "alias");
  for (const auto& [input, output] : {std::pair{"in/a.png", "in/../in/a.png"},
                                      {"in/a.png", "link.png"},
                                      {"link.png", "in/a.png"},
                                      {"in/a.png", "in/new/../a.png"},
                                      {"in/a.png", "in"},
                                      {"in", "alias/"}}) {
    EXPECT_THAT(equalize({input, "-o", output}).errors, HasSubstr("is the input")) << output;
  }
  write_image(folder / "in/a.bmp", make_image(3));
  EXPECT_THAT(equalize({"in", "-o", "in", "--format", "png", "--overwrite"}).errors,
              HasSubstr("in/a.png, which is another input"));
  EXPECT_EQ(pixels_of("in/a.png"), gray.bytes);

  const fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder / "in/a.png", secret);
  EXPECT_EQ(equalize({"link.png", "-o", "link.png", "--overwrite"}).status, 0);
  EXPECT_EQ(pixels_of("in/a.png"), equalized);
  EXPECT_EQ(fs::status(folder / "in/a.png").permissions(), secret);
}

TEST_F(Equalize, RefusesBadUsageBeforeWritingAnything) {
  write_image(folder / "other/a.png", gray);
  write_image(folder / "other/a.bmp", gray);
  fs::create_directory(folder / "empty");
  const std::vector<std::pair<Command, const char*>> cases{
      {{"in", "other", "-o", "out"}, "in/a.png and other/a.png would both be written to out/a.png"},
      {{"other", "-o", "out", "--format", "jpg"}, "would both be written to out/a.jpg"},
      {{"in/a.png", "other/a.bmp", "-o", "out/b.png"}, "-o must name a folder"},
      {{"in/a.png", "-o", "out/b.tif"}, ".png, .jpg"},
      {{"empty", "-o", "out"}, "no image in empty"},
      {{"in", "-o", "out", "--on", "gpu"}, "there is no GPU"},
      {{"in", "-o", "out", "--clip", "3"}, "--clahe"},
      {{"in", "-o", "out", "--clahe", "--clip", "nan"}, "from 0 up"},
      {{"in", "-o", "out", "--clahe", "--grid", "300x1"}, "up to 256 tiles"}};
  for (const auto& [arguments, message] : cases) {
    const Ran ran = equalize(arguments);
    EXPECT_EQ(ran.status, 2) << message;
    EXPECT_THAT(ran.errors, HasSubstr(message));
  }
  EXPECT_FALSE(fs::exists(folder / "out"));
}

// A limit on the size of files fails a write half-way, as a full disk does.
TEST_F(Equalize, LeavesTheOldOutputWholeWhenTheDiskFills) {
  write_file(folder / "out/a.pgm", "earlier");
  const Finished ran = shell("trap '' XFSZ; ulimit -f 1; \"$0\" equalize in/a.png -o out/a.pgm");
  EXPECT_FALSE(ran.succeeded);
  EXPECT_THAT(ran.output, HasSubstr("cannot write out/a.pgm: File too large"));
  EXPECT_THAT(files_in("out"), ElementsAre("a.pgm"));
  EXPECT_EQ(read_file(folder / "out/a.pgm"), "earlier");
}

TEST_F(Equalize, ShowsProgressAndHoldsOneImageACore) {
  write_image(folder / "big.png", {{2000, 2000}, 1, 1, Bytes(4'000'000, 9)});
  fs::create_directory(folder / "many");
  for (int i = 0; i < 100; ++i)
    fs::create_hard_link(folder / "big.png", folder / fmt::format("many/{}.png", i));
  // The images come to 400 MB, and the process may have half that.
  const Finished ran = shell(
      fmt::format(R"(ulimit -d 200000; taskset -c {} "$0" equalize many -o out)", sched_getcpu()));
  EXPECT_THAT(ran.output, AllOf(HasSubstr("equalizing 50/100"), HasSubstr("Wrote 100 of 100")));
}

TEST_F(Equalize, TakesOneStepOfClaheFromTheStudentAndOneFromTheCpu) {
  const fs::path root = folder / "kit";
  const fs::path lab = root / "labs/09_clahe";
  fs::create_directories(lab);
  for (const char* part : {"common", "solutions"})
    fs::create_directory_symlink(kit::root() / part, root / part);
  fs::copy(kit::root() / "labs/09_clahe/lab.toml", lab);
  for (const fs::path& file : source_files(stage_named("09/blend").file(true))) fs::copy(file, lab);
  const Ran ran =
      run_histeq(folder, {"equalize", "in/a.png", "-o", "b.png", "--clahe", "--mine"}, root);
  EXPECT_THAT(ran.output, AllOf(HasSubstr("clahe_tiles the CPU reference"),
                                HasSubstr("clahe_blend 09_clahe/blend")))
      << ran.errors;
  EXPECT_EQ(pixels_of("b.png"), reference::clahe(gray.bytes, 61, 47));

  Image cut_out = make_image(2);
  std::fill_n(cut_out.bytes.begin(), 2001, 0);
  write_image(folder / "c.png", cut_out);
  run_histeq(folder, {"equalize", "c.png", "-o", "b.png", "--clahe", "--mine"}, root);
  tuned::equalize_image(cut_out, reference::Clahe{}, 1);
  EXPECT_EQ(pixels_of("b.png"), cut_out.bytes);
}

TEST(EqualizeOnKernels, OneWorkerTakesEachKindOfImageInTurn) {
  Solutions simulated({});
  const tuned::Method local = reference::Clahe{2, 3, 2};
  const Image other{{61, 47}, 1, 1, make_scene("noise", {61, 47}, 1)};
  for (auto [image, method] : {std::pair{make_image(1), tuned::Method{}},
                               {other, {}},
                               {make_image(3), {}},
                               {make_image(1, 2), {}},
                               {make_image(1), local}}) {
    Image expected = image;
    tuned::equalize_image(expected, method, 1);
    ASSERT_TRUE(Solutions::take_whole(image, method));
    simulated.equalize(image, method, 1);
    EXPECT_TRUE(image.bytes == expected.bytes) << image.pixel_bytes() << method.has_value();
  }
}

TEST(Payback, FavoursTheGpuOnlyOnceItsStartIsRepaid) {
  const auto favours_gpu = [](std::size_t images, unsigned lanes, double milliseconds,
                              std::size_t bytes = 8'294'400) {
    Payback payback(images, lanes);
    for (int i = 0; i < 8; ++i) payback.record(bytes, Seconds(milliseconds / 1000));
    return payback.favours_gpu();
  };
  EXPECT_FALSE(favours_gpu(1'000'000, 2, 2));  // The CPU beats the copies alone.
  EXPECT_FALSE(favours_gpu(50, 2, 30));
  EXPECT_TRUE(favours_gpu(1000, 2, 30));
  EXPECT_FALSE(favours_gpu(1000, 64, 30));
  EXPECT_FALSE(favours_gpu(1000, 2, 30, 0));
}

TEST(Payback, LeavesAllToTheCpuWhereTheGpuThatItFavoursIsMissing) {
  if (Machine::best().backend == Backend::gpu) GTEST_SKIP() << "there is a GPU";
  Payback eager(1000, 1);
  eager.record(1, Seconds(100));
  Engine engine("auto", {}, eager);
  for (int i = 0; i < 12; ++i) {
    Image image = make_image(1);
    engine.equalize(image, 1);
    EXPECT_EQ(image.bytes, reference::equalize(make_image(1).bytes));
  }
  EXPECT_EQ(engine.where(), "on the CPU");
}

}  // namespace
}  // namespace histeq
