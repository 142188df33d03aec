// What nvcc says of programs that use the library.
#include <regex>
#include <set>

#include "base/text.hpp"
#include "helpers/common.hpp"

namespace ferry::test {
namespace {

base::process_result compile(const std::string& source, const std::string& option) {
  const base::scratch_folder scratch;
  base::replace_file(scratch.path() / "program.cu", source);
  return base::run_process({{own_executor().description().tools.value().nvcc, "-std=c++20", option,
                             "-I", own_locations().ferry / "common/include", "-c", "program.cu"},
                            {},
                            scratch.path(),
                            std::chrono::minutes(5)});
}

// The program must compile, with a warning at each line that ends in "// warns" and at no other.
void expect_warnings_where_marked(const std::string& source) {
  std::set<int> marked;
  int number = 1;
  for (const std::string_view line : base::lines_of(source)) {
    if (line.ends_with("// warns")) marked.insert(number);
    ++number;
  }
  const base::process_result built = compile(source, "-Xcompiler=-Wall");
  ASSERT_TRUE(built.succeeded()) << built.output;

  std::set<int> warned;
  const std::regex warning(R"(program\.cu[(:](\d+)\S* warning.*deprecated)");
  for (std::sregex_iterator found(built.output.begin(), built.output.end(), warning), end;
       found != end; ++found) {
    warned.insert(std::stoi((*found)[1]));
  }
  EXPECT_EQ(warned, marked) << built.output;
}

TEST(deprecation, a_stream_that_is_left_out_is_warned_of) {
  expect_warnings_where_marked(R"(#include <ferry/copier.hpp>
    #include <ferry/event_timer.hpp>
    void use(ferry::copier& copier, std::span<int> host, ferry::device_span<int> device) {
      const ferry::stream own;
      const ferry::event done;
      const ferry::event_timer unnamed;  // warns
      done.record();                     // warns
      copier.upload(host, device);       // warns
      copier.download(device, host);     // warns
      const ferry::event_timer named(own), zero(ferry::stream::zero);
      done.record(ferry::stream::zero);
      copier.upload(host, device, own);
      copier.download(device, host, ferry::stream::zero);
    })");
}

TEST(deprecation, a_program_of_the_first_release_can_keep_warnings_as_errors) {
  const base::process_result built =
      compile("#define FERRY_NO_DEPRECATION_WARNINGS\n" +
                  base::read_file(own_locations().ferry / "tests/release/uses_the_library.cu"),
              "-Werror=all-warnings");
  EXPECT_TRUE(built.succeeded());
  EXPECT_EQ(built.output, "");
}

TEST(strict_const, a_const_buffer_gives_no_writable_elements) {
  const base::process_result built = compile(R"(#include <ferry/copier.hpp>
    #include <ferry/link.hpp>
    using namespace ferry;
    using std::is_same_v;
    template <class B> concept has_data = requires(B& buffer) { buffer.data(); };
    template <class B> concept has_span = requires(B& buffer) { buffer.span(); };
    template <class B> concept has_on_device = requires(B& buffer) { buffer.on_device(); };
    template <class B> constexpr bool is_strict =
        has_data<B> && has_span<B> && !has_data<const B> && !has_span<const B>;
    static_assert(is_strict<device_buffer<int>> && is_strict<pinned_buffer<int>>);
    static_assert(is_strict<mapped_buffer<int>>);
    static_assert(has_on_device<mapped_buffer<int>> && !has_on_device<const mapped_buffer<int>>);
    void read(const device_buffer<int>& device, const mapped_buffer<int>& host) {
      static_assert(is_same_v<decltype(device.const_data()), const int*>);
      static_assert(is_same_v<decltype(device.const_span()), device_span<const int>>);
      static_assert(is_same_v<decltype(host.const_data()), const int*>);
      static_assert(is_same_v<decltype(host.const_span()), std::span<const int>>);
      static_assert(is_same_v<decltype(host.const_on_device()), device_span<const int>>);
    })",
                                             "-DFERRY_STRICT_CONST");
  EXPECT_TRUE(built.succeeded()) << built.output;
}

}  // namespace
}  // namespace ferry::test
