#include "base/os/cpu_quota.h"

#include "base/allocate.h"
#include "base/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum {
    LONGEST_LINE = 4096,
};

static FILE *open_in(const char *folder, const char *name)
{
    char *path = format_string("%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    free(path);
    return file;
}

/* The number at `index` on the file's first line. It is 0 for "max" and -1, which both mean no quota. */
static size_t read_number(const char *folder, const char *name, size_t index)
{
    char line[LONGEST_LINE];
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    const char *word = fgets(line, sizeof line, file);
    (void)fclose(file);
    for (; word && index > 0; index--)
        word = strchr(word + strspn(word, " "), ' ');
    size_t number = 0;
    if (word)
        word += strspn(word, " ");
    return word && span_to_size((Span){word, strcspn(word, " \n")}, &number) ? number : 0;
}

static size_t quota_of_group(const char *folder, bool is_v2)
{
    size_t quota = read_number(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    size_t period = is_v2 ? read_number(folder, "cpu.max", 1) : read_number(folder, "cpu.cfs_period_us", 0);
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : SIZE_MAX;
}

/* A container may be told the group's path on the host, and have that group mounted as the top one. Going all the way
 * up finds it in either case. */
static size_t quota_of_lineage(const char *root, const char *controllers, char *group)
{
    size_t tightest = SIZE_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *folder = format_string("%s/sys/fs/cgroup/%s%s", root, controllers, group);
        size_t quota = quota_of_group(folder, *controllers == '\0');
        free(folder);
        tightest = quota < tightest ? quota : tightest;
    }
    return tightest;
}

static bool lists_cpu(const char *controllers)
{
    char *list = format_string(",%s,", controllers);
    bool listed = strstr(list, ",cpu,") != NULL;
    free(list);
    return listed;
}

/* A line is "NUMBER:CONTROLLERS:GROUP", with no controllers for v2. */
static size_t quota_of_line(const char *root, char *line)
{
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group)
        return SIZE_MAX;
    *group++ = '\0';
    if (*controllers == '\0')
        return quota_of_lineage(root, "", group);
    return lists_cpu(controllers) ? quota_of_lineage(root, "cpu", group) : SIZE_MAX;
}

size_t cpu_quota(const char *root)
{
    size_t tightest = SIZE_MAX;
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return tightest;
    for (char line[LONGEST_LINE]; fgets(line, sizeof line, groups);) {
        size_t quota = quota_of_line(root, line);
        tightest = quota < tightest ? quota : tightest;
    }
    (void)fclose(groups);
    return tightest;
}

size_t default_worker_count(void)
{
    size_t cpus = uv_available_parallelism();
    size_t quota = cpu_quota("");
    return quota < cpus ? quota : cpus;
}
