/* spvtools::Optimizer::PassToken, which carries a Request from its factory to an Optimizer. */
#ifndef CLIENTS_COMPAT_TOKEN_HPP
#define CLIENTS_COMPAT_TOKEN_HPP

#include "clients/compat/registered.hpp"
#include "clients/compat/request.hpp"

#include <spirv-tools/optimizer.hpp>

namespace spvopt::compat
{

using Token = spvtools::Optimizer::PassToken;

Token token_of(Request request);

/* `make` gives a Request. If that throws, the token is empty, which fails the run that it is registered for. */
template <typename Make> Token make_token(Make make) noexcept
{
    try {
        return token_of(make());
    } catch (...) {
        return {std::unique_ptr<Token::Impl>()};
    }
}

/* Empties the token. */
Request take_request(Token &token);

} // namespace spvopt::compat

struct spvtools::Optimizer::PassToken::Impl : spvopt::compat::Registered<Impl> {
    Impl() : Registered(this)
    {
    }

    spvopt::compat::Request request;
};

#endif
