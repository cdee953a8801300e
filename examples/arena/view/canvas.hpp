#pragma once

#include "../game/state.hpp"
#include "font.hpp"
#include "shapes.hpp"
#include "window.hpp"

#include <SDL.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace arena {

inline constexpr Color WHITE{255, 255, 255};
inline constexpr Color NIGHT{9, 11, 26};
inline constexpr Color GREY{130, 142, 180};
inline constexpr Color CYAN{110, 220, 255};
inline constexpr Color GOLD{255, 230, 90};
inline constexpr Color RED{255, 90, 120};

inline Color blend(Color from, Color to, float weight) {
    for (std::size_t channel = 0; channel < from.size(); ++channel) {
        from[channel] = static_cast<std::uint8_t>(
            std::lerp(static_cast<float>(from[channel]), static_cast<float>(to[channel]), weight));
    }
    return from;
}

enum class Align { Left, Center, Right };

struct TextStyle {
    float scale = 2;
    Color color = WHITE;
    Align align = Align::Left;
    float opacity = 1;
};

/// Draws boxes, text and glowing shapes.
class Canvas {
public:
    explicit Canvas(const Window& window) : renderer_{window.renderer()} {}

    void clear(Color color) {
        setColor(color, 1);
        SDL_RenderClear(renderer_);
    }

    void box(Vec corner, Vec size, Color color, float opacity = 1) {
        const SDL_FRect area{corner.x, corner.y, size.x, size.y};
        setColor(color, opacity);
        SDL_RenderFillRectF(renderer_, &area);
    }

    /// A box that is filled from the left.
    void gauge(Vec corner, Vec size, Color color, float fullness) {
        box(corner, size, color, 0.2F);
        if (fullness > 0) {
            box(corner, {size.x * std::min(fullness, 1.0F), size.y}, color);
        }
    }

    /// `top` is the top left, the top middle or the top right of the text.
    void text(Vec top, std::string_view words, const TextStyle& style) {
        const float width = static_cast<float>(words.size() * font::ADVANCE) * style.scale;
        const float shift = style.align == Align::Left ? 0 : width / (style.align == Align::Center ? 2.0F : 1.0F);
        inked_.clear();
        for (std::size_t column = 0; column < words.size() * font::ADVANCE; ++column) {
            for (std::size_t row = 0; row < font::HEIGHT && column % font::ADVANCE < font::WIDTH; ++row) {
                if (font::isInked(words[column / font::ADVANCE], column % font::ADVANCE, row)) {
                    inked_.push_back({std::round(top.x - shift) + (static_cast<float>(column) * style.scale),
                                      std::round(top.y) + (static_cast<float>(row) * style.scale), style.scale,
                                      style.scale});
                }
            }
        }
        setColor(style.color, style.opacity);
        SDL_RenderFillRectsF(renderer_, inked_.data(), static_cast<int>(inked_.size()));
    }

    /// A round point of light.
    void dot(Vec middle, float radius, Color color) {
        const SDL_FRect area{middle.x - radius, middle.y - radius, 2 * radius, 2 * radius};
        SDL_SetTextureColorMod(dot_.get(), color[0], color[1], color[2]);
        SDL_RenderCopyF(renderer_, dot_.get(), nullptr, &area);
    }

    void shape(const Look& look, Pose pose, Color color) {
        const float radius = std::clamp(look.radius, 1.0F, 200.0F);
        const float reach = std::ceil(radius + GLOW);
        auto sprite = sprites_.find({look.shape, radius});
        if (sprite == sprites_.end()) {
            const Outline outline = outlineOf(look.shape);
            Texture texture = paint(reach, [&](Vec point) { return neonAt(outline, radius, point); });
            sprite = sprites_.emplace(std::pair{look.shape, radius}, std::move(texture)).first;
        }
        const SDL_FRect area{pose.at.x - reach, pose.at.y - reach, 2 * reach, 2 * reach};
        SDL_SetTextureColorMod(sprite->second.get(), color[0], color[1], color[2]);
        SDL_RenderCopyExF(renderer_, sprite->second.get(), nullptr, &area, pose.angle * 360 / TURN, nullptr,
                          SDL_FLIP_NONE);
    }

private:
    using Texture = SdlPtr<SDL_Texture>;

    static std::uint8_t toByte(float fraction) {
        return static_cast<std::uint8_t>(255 * std::clamp(fraction, 0.0F, 1.0F));
    }

    void setColor(Color color, float opacity) {
        SDL_SetRenderDrawColor(renderer_, color[0], color[1], color[2], toByte(opacity));
    }

    /// A white texture, to be tinted and added to what lies below.
    template <class Brightness>
    Texture paint(float reach, Brightness brightnessAt) {
        const auto side = static_cast<int>(2 * reach);
        std::vector<std::uint32_t> pixels;
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                const Vec point{static_cast<float>(x) + 0.5F - reach, static_cast<float>(y) + 0.5F - reach};
                pixels.push_back(0xFF000000U | (0x010101U * toByte(brightnessAt(point))));
            }
        }
        Texture texture{SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, side, side),
                        SDL_DestroyTexture};
        requireSdl(texture && SDL_UpdateTexture(texture.get(), nullptr, pixels.data(), 4 * side) == 0,
                   "make a texture");
        SDL_SetTextureBlendMode(texture.get(), SDL_BLENDMODE_ADD);
        return texture;
    }

    SDL_Renderer* renderer_;
    Texture dot_ = paint(7, [](Vec point) {
        const float halo = std::max(1 - (length(point) / 7), 0.0F);
        return std::clamp(3.2F - length(point), 0.0F, 1.0F) + (0.8F * halo * halo);
    });
    std::map<std::pair<Shape, float>, Texture> sprites_;
    std::vector<SDL_FRect> inked_;
};

} // namespace arena
