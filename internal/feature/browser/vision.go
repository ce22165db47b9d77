package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/session"
)

type pointParams struct {
	X       float64   `json:"x" is:"required" help:"pixels from the left of the capture"`
	Y       float64   `json:"y" is:"required" help:"pixels from its top"`
	Factors []float64 `json:"factors" hint:"[x,y] scale that the whole screen has for you" min:"1" help:"for a model that counts on its own scale: what the right and bottom edges are on it"`
}

func (p pointParams) Validate() error {
	if len(p.Factors) > 2 {
		return errors.New("factors is one number, or one for x and one for y")
	}
	return nil
}

func vision() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "vision capture", Tool: "browser_vision_screen_capture", Toolset: "vision", Scope: command.Page,
			Summary: "Capture the viewport, to click by coordinates.", Examples: []string{"vision capture --json"},
		}, func(ctx context.Context, call *command.Call, _ command.None) (imageResult, error) {
			shot, err := session.Of(call).Page.Camera.Screenshot(ctx,
				media.ScreenshotOptions{Format: "png", ForModel: true, InCSSPixels: true})
			told := command.Tell(fmt.Sprintf("screenshot %dx%d", shot.Width, shot.Height),
				"width", shot.Width, "height", shot.Height, "data", shot.Data)
			return imageResult{told, []command.Image{{MIME: "image/png", Data: shot.Data}}}, err
		}),
		command.Define(command.Spec{
			Name: "vision click", Tool: "browser_vision_screen_click", Toolset: "vision", Args: "x y", Scope: command.Page,
			Effect:   command.Write,
			Summary:  "Click a point of the capture.",
			Examples: []string{"vision click 640 360", "vision click 500 500 --factors 1000 1000"},
		}, func(ctx context.Context, call *command.Call, p pointParams) (actionResult, error) {
			width, height, err := session.Of(call).Page.ViewportSize(ctx)
			if err != nil {
				return actionResult{}, err
			}
			scale := media.ScaleForModel(width, height, 1)
			x, y := p.X/scale, p.Y/scale
			if len(p.Factors) > 0 {
				x, y = p.X/p.Factors[0]*width, p.Y/p.Factors[len(p.Factors)-1]*height
			}
			return mouse(ctx, call, mouseParams{Action: "click", X: float64(int(x)), Y: float64(int(y))})
		}),
	}
}
