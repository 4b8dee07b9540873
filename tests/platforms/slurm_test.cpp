// What grading asks of sbatch and squeue. The stand-ins hide a job as the real squeue does.
#include "tests/platforms/stand_ins.hpp"

namespace histeq {
namespace {

using testing::ElementsAre;

// It lists the job in the file `queued` once. That job is on the cluster `far`, in a hidden
// partition.
constexpr const char* kSqueue = R"sh(
case " $* " in *" --clusters=far "*) echo "CLUSTER: far" ;; *) exit ;; esac
case " $* " in *" --all "*) ;; *) exit ;; esac
[ -z "$SQUEUE_PARTITION" ] && [ -f queued ] || exit 0
[ ! -f unreachable ] || exit 1
cat queued && rm queued && echo waited >>log)sh";

// Of several --gres, the last counts.
constexpr const char* kSbatch = R"sh(
gres=$SBATCH_GRES
for word; do
  [ "$before" = --gres ] && gres=$word
  case $word in --job-name=*) echo "${word#*=}" >queued ;; --gres=*) gres=${word#*=} ;; esac
  before=$word
done
echo "submitted $gres" >>log)sh";

class SlurmOptions : public testing::Test {
 protected:
  SlurmOptions() {
    write_file(folder_ / "class/ann/shared.cu", read_file(stage_named("02/shared").file(true)));
    write_script(folder_ / "bin/squeue", kSqueue);
    write_script(folder_ / "bin/sbatch", kSbatch);
  }

  // What the stand-ins saw. No task ever runs.
  std::vector<std::string> grade(const Command& for_sbatch, const std::string& on = "sim",
                                 const std::string& variable = "SQUEUE_PARTITION=other") {
    Command command{"env",
                    "-C",
                    folder_,
                    variable,
                    fmt::format("PATH={}/bin:{}", folder_.string(), std::getenv("PATH")),
                    kit::programs() / "histeq",
                    "grade",
                    "class",
                    "--lab",
                    "02",
                    "-o",
                    "out",
                    "--slurm",
                    "--on",
                    on};
    for (const std::string& word : for_sbatch) command.push_back("--sbatch=" + word);
    fs::remove(folder_ / "log");
    run(command, Seconds(300));
    return lines_of_log(folder_ / "log");
  }

  fs::path folder_ = test_folder();
};

TEST_F(SlurmOptions, AnArrayOnAnotherClusterIsAwaited) {
  for (const Command& words : std::vector<Command>{
           {"--clusters=far"}, {"--clusters", "far"}, {"--cluster=far"}, {"-Mfar"}, {"-M", "far"}})
    EXPECT_THAT(grade(words), ElementsAre("submitted ", "waited")) << words[0];
  EXPECT_THAT(grade({}, "sim", "SBATCH_CLUSTERS=far"), ElementsAre("submitted ", "waited"));
}

TEST_F(SlurmOptions, ARerunWaitsWhereTheArrayWentWhateverItsOwnOptions) {
  write_file(folder_ / "unreachable", "");
  ASSERT_THAT(grade({"--clusters=far"}), ElementsAre("submitted "));
  EXPECT_THAT(grade({}), testing::IsEmpty());
  fs::remove(folder_ / "unreachable");
  EXPECT_THAT(grade({}), ElementsAre("waited", "submitted "));
}

TEST_F(SlurmOptions, OtherResourcesAreKeptAndNotTakenForAGpu) {
  const auto with_scratch = ElementsAre("submitted gpu:1,lscratch:10");
  EXPECT_THAT(grade({"--gres=lscratch:10"}, "gpu"), with_scratch);
  EXPECT_THAT(grade({"--gres", "lscratch:10"}, "gpu"), with_scratch);
  EXPECT_THAT(grade({}, "gpu", "SBATCH_GRES=lscratch:10"), with_scratch);
  EXPECT_THAT(grade({"--gres=gpumem:8G"}, "gpu"), ElementsAre("submitted gpu:1,gpumem:8G"));
  EXPECT_THAT(grade({"--gres-flags=enforce-binding"}, "gpu"), ElementsAre("submitted gpu:1"));
  EXPECT_THAT(grade({"--gres=lscratch:10"}, "auto"), ElementsAre("submitted lscratch:10"));
}

TEST_F(SlurmOptions, AGpuThatTheUserNamesIsTheOnlyOne) {
  for (const char* option : {"--gpus=1", "-G1", "--gpus-per-node=1", "--tres-per-task=gres/gpu=1"})
    EXPECT_THAT(grade({option}, "gpu"), ElementsAre("submitted ")) << option;
  for (const std::string resources : {"gpu", "lscratch:10,gpu:a100:1", "shard:1"})
    EXPECT_THAT(grade({"--gres=" + resources}, "gpu"), ElementsAre("submitted " + resources));
}

}  // namespace
}  // namespace histeq
