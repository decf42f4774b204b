#include "clients/compat/token.hpp"

namespace spvopt::compat
{

Token token_of(Request request)
{
    auto impl = std::make_unique<Token::Impl>();
    impl->request = std::move(request);
    return {std::move(impl)};
}

Request take_request(Token &token)
{
    const Token taken = std::move(token);
    if (Token::Impl::is_ours(taken.impl_.get()))
        return std::move(taken.impl_->request);
    Request request;
    request.name = "unknown";
    request.refusal = taken.impl_ ? "a pass was made by a factory of SPIRV-Tools that is newer than this library"
                                  : "a pass token is empty: it was registered before, or memory ran out";
    return request;
}

} // namespace spvopt::compat

namespace spvtools
{

Optimizer::PassToken::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl))
{
}

/* The pass is written against the private IR of SPIRV-Tools. It stays with the caller, who knows how to destroy it. */
Optimizer::PassToken::PassToken(std::unique_ptr<opt::Pass> && /*pass*/)
    : PassToken(spvopt::compat::make_token([] {
          spvopt::compat::Request request;
          request.name = "unknown";
          request.refusal = "a pass that derives from spvtools::opt::Pass needs SPIRV-Tools' own optimizer";
          return request;
      }))
{
}

// NOLINTBEGIN(performance-noexcept-move-constructor): the header declares them

Optimizer::PassToken::PassToken(PassToken &&) = default;

Optimizer::PassToken &Optimizer::PassToken::operator=(PassToken &&other)
{
    PassToken taken = std::move(other);
    impl_.swap(taken.impl_);
    return *this;
}

// NOLINTEND(performance-noexcept-move-constructor)

/* What SPIRV-Tools made has another layout, so it is leaked rather than destroyed as one of ours. */
Optimizer::PassToken::~PassToken()
{
    if (impl_ && !Impl::is_ours(impl_.get()))
        (void)impl_.release(); // NOLINT(bugprone-unused-return-value)
}

} // namespace spvtools
