#pragma once

#include "effect_list.hpp"

namespace gamekit::detail {

GAMEKIT_DETAIL_BODY void Effect::advance(Hook hook, Entity& owner, FirstError& errors) {
    if (!ended || hook == Hook::Deactivate || hook == Hook::Detach) {
        Part::advance(hook, owner, identity(), errors);
    }
}

GAMEKIT_DETAIL_BODY void EffectList::moveToEnd(Effect& effect) noexcept {
    effects_.push_back(std::move(effects_[effect.position]));
    effect.position = effects_.size() - 1;
    ++walkDepth_;
    leaveWalk();
}

GAMEKIT_DETAIL_BODY void EffectList::add(const std::shared_ptr<Effect>& effect) {
    effect->position = effects_.size();
    effects_.push_back(effect);
    ++liveCount_;
}

GAMEKIT_DETAIL_BODY void EffectList::runHook(Hook hook, Entity& owner, FirstError& errors) {
    keepEnded_ = keepEnded_ || hook == Hook::Dispose;
    const auto step = [&](const std::shared_ptr<Effect>& effect) {
        if (hook == Hook::Dispose) {
            end(*effect, owner, errors);
        } else {
            effect->advance(hook, owner, errors);
        }
    };
    each(step, hook == Hook::Deactivate || hook == Hook::Detach);
}

GAMEKIT_DETAIL_BODY void EffectList::end(Effect& effect, Entity& owner, FirstError& errors) {
    if (std::exchange(effect.ended, true)) {
        return;
    }
    --liveCount_;
    firstEnded_ = effect.position < firstEnded_ ? effect.position : firstEnded_;
    pastEnded_ = effect.position < pastEnded_ ? pastEnded_ : effect.position + 1;
    ++walkDepth_;
    effect.advance(Hook::Deactivate, owner, errors);
    effect.advance(Hook::Detach, owner, errors);
    if (effect.hasHooks && !Withdrawal::covers(effect.identity())) {
        ++callbacksRun;
        errors.run([&] { effect.runHook(Hook::Dispose, owner); });
    }
    leaveWalk();
}

GAMEKIT_DETAIL_BODY void EffectList::destroyDisposed() noexcept {
    keepEnded_ = false;
    ++walkDepth_;
    leaveWalk();
}

GAMEKIT_DETAIL_BODY void EffectList::destroyEnded() noexcept {
    while (firstEnded_ != kNone) {
        for (std::size_t position = std::exchange(firstEnded_, kNone); position < pastEnded_; ++position) {
            if (effects_[position] && effects_[position]->ended) {
                const std::shared_ptr<Effect> finished = std::move(effects_[position]);
            }
        }
    }
    pastEnded_ = 0;
}

GAMEKIT_DETAIL_BODY void EffectList::closeGaps() noexcept {
    effects_.keepIf([](const std::shared_ptr<Effect>& effect) { return effect != nullptr; });
    for (std::size_t position = 0; position < effects_.size(); ++position) {
        effects_[position]->position = position;
    }
}

GAMEKIT_DETAIL_BODY void EffectList::leaveWalk() noexcept {
    // The depth stays up while destructors run, since they may reach this list.
    if (walkDepth_ == 1 && !keepEnded_) {
        destroyEnded();
        if (effects_.size() > 2 * liveCount_) {
            closeGaps();
        }
    }
    --walkDepth_;
}

} // namespace gamekit::detail
