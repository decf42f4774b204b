/* Tells this library's objects from those of SPIRV-Tools.
 *
 * Both define the opaque types of the public headers, each in its own way, and both may be in one process. A pointer
 * that a caller passes is therefore looked up before anything is read through it. */
#ifndef CLIENTS_COMPAT_REGISTERED_HPP
#define CLIENTS_COMPAT_REGISTERED_HPP

#include <mutex>

namespace spvopt::compat
{

/* The base of a T. The list is intrusive, since a host such as DXC may tie what `new` gives to one compilation. */
template <typename T> class Registered
{
  public:
    Registered(const Registered &) = delete;
    Registered &operator=(const Registered &) = delete;

    static bool is_ours(const T *object)
    {
        const std::lock_guard<std::mutex> guard(mutex);
        const Registered *entry = newest;
        while (entry && entry->self != object)
            entry = entry->older;
        return entry != nullptr;
    }

  protected:
    explicit Registered(const T *object) : self(object)
    {
        const std::lock_guard<std::mutex> guard(mutex);
        older = newest;
        newest = this;
    }

    ~Registered()
    {
        const std::lock_guard<std::mutex> guard(mutex);
        Registered **link = &newest;
        while (*link != this)
            link = &(*link)->older;
        *link = older;
    }

  private:
    static inline std::mutex mutex;
    static inline Registered *newest = nullptr;
    const T *self;
    Registered *older;
};

} // namespace spvopt::compat

#endif
