#include "base/os/cpu_quota.h"

#include "base/allocate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

/* The caller frees the text, which is empty if the file cannot be read. */
static char *read_in(const char *folder, const char *name)
{
    char *path = format_string("%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    free(path);
    char *text = NULL;
    size_t capacity = 0;
    ssize_t size = file ? getdelim(&text, &capacity, '\0', file) : -1;
    if (file)
        (void)fclose(file);
    if (size > 0)
        return text;
    free(text);
    return copy_string("");
}

/* v2 has both numbers in one file. "max" and -1 both mean no quota. */
static size_t quota_of_group(const char *folder, bool is_v2)
{
    char *quota_text = read_in(folder, is_v2 ? "cpu.max" : "cpu.cfs_quota_us");
    char *period_text = read_in(folder, "cpu.cfs_period_us");
    char *rest = NULL;
    long long quota = strtoll(quota_text, &rest, 10);
    long long period = strtoll(is_v2 ? rest : period_text, NULL, 10);
    free(quota_text);
    free(period_text);
    return quota > 0 && period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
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
    char *groups = read_in(root, "proc/self/cgroup");
    char *rest = NULL;
    for (char *line = strtok_r(groups, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        size_t quota = quota_of_line(root, line);
        tightest = quota < tightest ? quota : tightest;
    }
    free(groups);
    return tightest;
}

size_t default_worker_count(void)
{
    size_t cpus = uv_available_parallelism();
    size_t quota = cpu_quota("");
    return quota < cpus ? quota : cpus;
}
