/* The parts of the daemon that need no event loop. */
#include "base/allocate.h"
#include "base/name_pattern.h"
#include "base/os/cpu_quota.h"
#include "base/os/linux/seccomp_rules.h"
#include "base/os/sandbox.h"
#include "protocol/redis/redis_url.h"
#include "server/cache/cache_entry.h"
#include "server/publish/name_filter.h"
#include "server/worker/prepared_module.h"
#include "tests/unit/runner.h"
#include "tests/unit/sample_module.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool matches(const char *text, const char *name)
{
    NamePattern *pattern = name_pattern_compile(text);
    bool matched = name_pattern_matches(pattern, name);
    free(pattern);
    return matched;
}

/* NOLINTNEXTLINE(misc-no-recursion): the definition, for short texts */
static bool matches_by_backtracking(const char *pattern, const char *name)
{
    if (*pattern != '*')
        return *pattern == *name && (!*name || matches_by_backtracking(pattern + 1, name + 1));
    size_t stars = strspn(pattern, "*");
    return matches_by_backtracking(pattern + stars, name) ||
           (*name && (stars > 1 || *name != '/') && matches_by_backtracking(pattern, name + 1));
}

/* Numbers all the texts over three letters, the shorter first. */
static const char *spell(char *text, const char *letters, unsigned number)
{
    size_t length = 0;
    for (; number > 0; number = (number - 1) / 3)
        text[length++] = letters[(number - 1) % 3];
    text[length] = '\0';
    return text;
}

START_TEST(short_patterns_match_as_defined)
{
    char pattern[8];
    char name[8];
    for (unsigned p = 0; p < 1093; p++) {
        for (unsigned n = 0; n < 121; n++) {
            if (matches(spell(pattern, "a/*", p), spell(name, "ab/", n)) != matches_by_backtracking(pattern, name))
                ck_abort_msg("'%s' against '%s'", pattern, name);
        }
    }
}
END_TEST

START_TEST(the_filter_passes_every_match)
{
    char pattern[8];
    char name[8];
    for (unsigned p = 0; p < 1093; p++) {
        NameFilter wanted = name_filter_of("ana", spell(pattern, "ab*", p));
        for (unsigned n = 0; n < 364; n++) {
            NameFilter present = name_filter_of("ana", spell(name, "ab*", n));
            if (!name_filter_may_match(&wanted, &present) && matches_by_backtracking(pattern, name))
                ck_abort_msg("'%s' against '%s'", pattern, name);
        }
    }
}
END_TEST

static const char *const narrow_patterns[][2] = {
    {"", "levels/area17/*"}, {"", "**/mesh1234.frag"}, {"", "**mesh123*"}, {"", "**.vert"}, {"another", "**.frag"},
};

START_TEST(the_filter_stops_nearly_all_else)
{
    enum {
        NAMES = 10000
    };
    NameFilter wanted = name_filter_of(narrow_patterns[_i][0], narrow_patterns[_i][1]);
    unsigned passed = 0;
    for (unsigned n = 0; n < NAMES; n++) {
        char name[64];
        (void)snprintf(name, sizeof name, "levels/area%u/mesh%u.frag", n / 20, n);
        NameFilter present = name_filter_of("", name);
        passed += name_filter_may_match(&wanted, &present);
    }
    ck_assert_uint_lt(passed, NAMES / 25);
}
END_TEST

START_TEST(the_longest_patterns_need_no_backtracking)
{
    char pattern[MAX_NAME_BYTES + 1] = {0};
    char name[MAX_NAME_BYTES + 1] = {0};
    memset(name, 'a', MAX_NAME_BYTES);
    ck_assert(matches(name, name) && !matches(name, name + 1));
    for (size_t i = 0; i < MAX_NAME_BYTES; i++)
        pattern[i] = i % 2 ? 'a' : '*';
    ck_assert(matches(pattern, name));
    pattern[MAX_NAME_BYTES - 1] = 'b';
    ck_assert(!matches(pattern, name));
}
END_TEST

#define HASH "\"0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\""
#define MEMBERS "\"codeHash\":" HASH ",\"diagnostics\":[],\"module\":\"AAAA\""

static Buffer encode(const char *printed)
{
    Buffer bytes = {0};
    cache_entry_encode(&bytes, &(CacheEntry){digest_of(span_of("key")), digest_of(span_of("code")), span_of(printed)});
    return bytes;
}

START_TEST(an_entry_survives_no_change_and_no_cut)
{
    Buffer bytes = encode("\"result\":{" MEMBERS "}");
    CacheEntry entry;
    ck_assert(cache_entry_decode(buffer_span(&bytes), &entry));
    ck_assert(span_equals(entry.printed, "\"result\":{" MEMBERS "}"));
    Digest key = digest_of(span_of("key"));
    ck_assert_str_eq(entry.key.hex, key.hex);
    for (size_t i = 0; i < bytes.size; i++) {
        ck_assert(!cache_entry_decode((Span){bytes.data, i}, &entry));
        bytes.data[i] ^= 1;
        ck_assert(!cache_entry_decode(buffer_span(&bytes), &entry));
        bytes.data[i] ^= 1;
    }
    buffer_free(&bytes);
}
END_TEST

static const char *const unfit_answers[] = {
    "",
    "\"result\":",
    "\"result\":{}",
    "\"error\":{" MEMBERS "}",
    "\"result\":{" MEMBERS "} ",
    "\"result\":{\n" MEMBERS "}",
    "\"result\":{" MEMBERS "},\"id\":{}",
    "\"result\":{" MEMBERS ",\"cached\":false}",
    "\"result\":{" MEMBERS ",\"x\":\"\xff\"}",
};

START_TEST(a_right_checksum_does_not_excuse_the_answer)
{
    Buffer bytes = encode(unfit_answers[_i]);
    CacheEntry entry;
    ck_assert(!cache_entry_decode(buffer_span(&bytes), &entry));
    buffer_free(&bytes);
}
END_TEST

static const char *const urls[][2] = {
    {"redis://cache", "-,-,cache,6379,-,-"},
    {"valkey://ana:p%40ss:%zz@[::1]:7000/2", "ana,p@ss:%zz,::1,7000,2,-"},
    {"redis://p@ss/word@cache/", "-,p@ss/word,cache,6379,-,-"},
    {"unix:///run/redis.sock", "-,-,-,0,-,/run/redis.sock"},
};

static const char *shown(const char *text)
{
    return text ? text : "-";
}

START_TEST(redis_urls)
{
    RedisUrl url;
    Problem problem;
    ck_assert(redis_url_parse(urls[_i][0], &url, &problem));
    char *parts = format_string("%s,%s,%s,%d,%s,%s", shown(url.user), shown(url.password), shown(url.host), url.port,
                                shown(url.database), shown(url.path));
    ck_assert_str_eq(parts, urls[_i][1]);
    free(parts);
    redis_url_free(&url);
}
END_TEST

#define GROUPS "proc/self/cgroup"
#define MOUNT "sys/fs/cgroup/"

static const struct {
    size_t cpus;
    const char *files[4][2];
} machines[] = {
    {SIZE_MAX, {{NULL}}},
    {SIZE_MAX, {{GROUPS, "0::/\n"}, {MOUNT "cpu.max", "max 100000\n"}}},
    {1, {{GROUPS, "0::/\n"}, {MOUNT "cpu.max", "5000 100000\n"}}},
    {3, {{GROUPS, "0::/a/b\n"}, {MOUNT "a/cpu.max", "250000 100000\n"}, {MOUNT "a/b/cpu.max", "800000 100000\n"}}},
    {2,
     {{GROUPS, "3:cpuset:/\n2:cpu,cpuacct:/docker/unseen\n0::/\n"},
      {MOUNT "cpu/cpu.cfs_quota_us", "100000\n"},
      {MOUNT "cpu/cpu.cfs_period_us", "50000\n"}}},
    {SIZE_MAX,
     {{GROUPS, "1:cpu:/\n"}, {MOUNT "cpu/cpu.cfs_quota_us", "-1\n"}, {MOUNT "cpu/cpu.cfs_period_us", "100000\n"}}},
};

/* Writes the file and its folders; or, for no text, removes it and the folders that are then empty. */
static void set_file(const char *root, const char *name, const char *text)
{
    char *path = format_string("%s/%s", root, name);
    if (text) {
        for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
            *slash = '\0';
            (void)mkdir(path, S_IRWXU);
        }
        FILE *file = fopen(path, "w");
        ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    }
    while (!text && strlen(path) > strlen(root) && remove(path) == 0)
        *strrchr(path, '/') = '\0';
    free(path);
}

START_TEST(control_groups_limit_the_cpus)
{
    char root[] = "/tmp/spvopt-XXXXXX";
    ck_assert(mkdtemp(root));
    for (size_t i = 0; machines[_i].files[i][0]; i++)
        set_file(root, machines[_i].files[i][0], machines[_i].files[i][1]);
    size_t cpus = cpu_quota(root);
    for (size_t i = 0; machines[_i].files[i][0]; i++)
        set_file(root, machines[_i].files[i][0], NULL);
    ck_assert_int_eq(remove(root), 0);
    ck_assert_uint_eq(cpus, machines[_i].cpus);
}
END_TEST

static const uint32_t architectures_of_32_bits[] = {SCMP_ARCH_X86, SCMP_ARCH_ARM};

/* Such a host has a second form of each call that takes a time, and its C library prefers that one. */
START_TEST(the_sandbox_allows_the_64_bit_forms_of_its_calls)
{
    uint32_t architecture = architectures_of_32_bits[_i];
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    ck_assert(seccomp_arch_remove(filter, SCMP_ARCH_NATIVE) == 0 && seccomp_arch_add(filter, architecture) == 0);
    FILE *file = tmpfile();
    ck_assert(file && sandbox_allow_worker_calls(filter) == 0 && seccomp_export_pfc(filter, fileno(file)) == 0);
    seccomp_release(filter);
    char listing[16384] = "";
    ck_assert(pread(fileno(file), listing, sizeof listing - 1, 0) > 0 && fclose(file) == 0);

    unsigned found = 0;
    char call[64];
    for (const char *rule = listing;
         (rule = strstr(rule + 1, "syscall \"")) && sscanf(rule, "syscall \"%63[^\"]", call);) {
        char *forms[] = {format_string("%s64", call), format_string("%s_time64", call)};
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            bool exists = seccomp_syscall_resolve_name_arch(architecture, forms[i]) >= 0;
            ck_assert_msg(!exists || strstr(listing, forms[i]), "%s is not allowed", forms[i]);
            found += exists;
            free(forms[i]);
        }
    }
    ck_assert_uint_ge(found, 3);
}
END_TEST

#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)

static bool is_denied(long result)
{
    return result == -1 && errno == EPERM;
}

static bool can_allocate(size_t size)
{
    void *volatile memory = malloc(size);
    bool allocated = memory != NULL;
    free(memory);
    return allocated;
}

/* The number of the first expectation that fails, or 0. */
static int try_the_sandbox(void)
{
    int open_file = open("/dev/null", O_RDWR);
    Problem problem;
    char byte = 0;
    bool holds[] = {sandbox_enter(64 << 20, &problem), false, false, false, false};
    holds[1] = is_denied(open("/dev/null", O_RDONLY)) && is_denied(socket(AF_UNIX, SOCK_STREAM, 0));
    holds[2] = is_denied(read(open_file, &byte, 1)) && is_denied(write(open_file, &byte, 1));
    holds[3] = is_denied(fork()) && is_denied(kill(getpid(), 0));
    holds[4] = can_allocate(16 << 20) && !can_allocate(128 << 20);
    for (int i = 0; i < (int)COUNT_OF(holds); i++) {
        if (!holds[i])
            return i + 1;
    }
    return 0;
}

START_TEST(the_sandbox_leaves_only_memory)
{
    pid_t child = fork();
    if (child == 0)
        _exit(try_the_sandbox());
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFEXITED(status));
    ck_assert_int_eq(WEXITSTATUS(status), 0);
}
END_TEST

#endif

START_TEST(only_other_constants_continue_a_run_of_variants)
{
    const JobSpec first = {JOB_OPTIMIZE, {.pipeline = "O", .spec_constants = "0=1"}, span_of("\"AAAA\"")};
    Buffer spec = {0};
    Buffer module = {0};
    job_spec_write(&spec, &first);
    buffer_append(&module, (Span){(const char *)sample_module, sizeof sample_module});
    PreparedModule prepared = {0};
    Optimizer *optimizer = optimizer_create(0);
    ck_assert(!prepared_module_run(&prepared, optimizer, &first));
    prepared_module_keep(&prepared, &spec, &module);

    JobSpec others[] = {first, first, first, first};
    others[0].kind = JOB_LINT;
    others[1].options.pipeline = "Os";
    others[2].options.keep_names = true;
    others[3].json = span_of("\"AAAB\"");
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert(!prepared_module_run(&prepared, optimizer, &others[i]));
    JobSpec next = first;
    next.options.spec_constants = "77=2";
    const Result *result = prepared_module_run(&prepared, optimizer, &next);
    ck_assert(result && result->module.size && strstr(result->diagnostics[0].message, "77"));
    prepared_module_free(&prepared);
    ck_assert(!prepared_module_run(&prepared, optimizer, &next));
    optimizer_destroy(optimizer);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("server parts");
    tcase_add_test(tests, short_patterns_match_as_defined);
    tcase_add_test(tests, the_filter_passes_every_match);
    add_table_test(tests, the_filter_stops_nearly_all_else, narrow_patterns);
    tcase_add_test(tests, the_longest_patterns_need_no_backtracking);
    tcase_add_test(tests, an_entry_survives_no_change_and_no_cut);
    add_table_test(tests, a_right_checksum_does_not_excuse_the_answer, unfit_answers);
    tcase_add_test(tests, only_other_constants_continue_a_run_of_variants);
    add_table_test(tests, redis_urls, urls);
    add_table_test(tests, control_groups_limit_the_cpus, machines);
    add_table_test(tests, the_sandbox_allows_the_64_bit_forms_of_its_calls, architectures_of_32_bits);
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
    tcase_add_test(tests, the_sandbox_leaves_only_memory);
#endif
    return run_tests("server parts", tests);
}
