//! The app in a window. It draws a frame only when egui, the play head or the user asks for one.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy::camera::RenderTarget;
use bevy::ecs::system::NonSendMarker;
use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::time::{TimeSystems, TimeUpdateStrategy};
use bevy::window::WindowCreated;
use bevy::winit::{
    EventLoopProxyWrapper, UpdateMode, WINIT_WINDOWS, WinitPlugin, WinitSettings, WinitUserEvent,
};
use bevy_egui::{
    EguiContext, EguiContextSettings, EguiFullOutput, EguiGlobalSettings, EguiInput, EguiPlugin,
};

use super::base::{base_plugins, run_systems_in_line};

use super::present::present_frames;
use super::render::{add_renderer, camera};
use super::{Failure, Missing, UiInput, UiOutput, device, icon, interrupt, keys, placement};
use crate::viewer::stage::{Egui, Launch, Notices, PlayHead, Stage, Step};

const MINIMISED_FRAME: Duration = Duration::from_millis(100);

/// Opens the window and returns when it is closed, with the reason if it was not the user's choice.
pub fn run_in_window(launch: Launch) -> Result<Failure, Missing> {
    let mut app = App::new();
    app.add_plugins((
        bevy::log::LogPlugin { level: bevy::log::Level::ERROR, filter: String::new(), ..default() },
        base_plugins,
        bevy::input::InputPlugin,
        bevy::a11y::AccessibilityPlugin,
    ));
    connect_to_display(&mut app)?;
    add_renderer(&mut app)?;
    app.add_plugins((PipelinedRenderingPlugin, EguiPlugin { bindless_mode_array_size: None }));
    launch.install(&mut app);
    app.add_plugins(plugin);
    run_systems_in_line(app.world_mut());
    app.world_mut().resource_mut::<PlayHead>().playing = true;
    let failure = app.world().resource::<Failure>().clone();
    app.run();
    Ok(failure)
}

/// Bevy's only way to say that there is no display is a panic, and a process gets one try.
fn connect_to_display(app: &mut App) -> Result<(), Missing> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let connected = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(WinitPlugin::default());
    }));
    panic::set_hook(hook);
    connected.map_err(|_| {
        Missing::Display(match std::env::var("DISPLAY") {
            Ok(display) if !display.is_empty() => format!("could not use display {display}"),
            _ => "DISPLAY is not set".to_owned(),
        })
    })
}

fn plugin(app: &mut App) {
    let on_demand = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.insert_resource(WinitSettings { focused_mode: on_demand, unfocused_mode: on_demand })
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
        .add_plugins((present_frames, placement::plugin))
        .add_systems(First, read_clock.before(TimeSystems))
        .add_systems(PreUpdate, keys::keep_modifiers_in_order.before(InputSystems))
        .add_systems(Update, (pass_input.before(Step::Ui), pass_output.after(Step::Ui)))
        .add_systems(Update, (set_icon, set_title, wake_on_request.run_if(run_once)))
        .add_systems(Update, (exit_if_interrupted, device::make_sure_it_presents));
    // On macOS some rendering must be handed to the main thread, which only the threaded executor can do.
    if !cfg!(target_os = "macos") {
        run_systems_in_line(app.sub_app_mut(RenderApp).world_mut());
    }

    let world = app.world_mut();
    let egui = world.resource::<Egui>().clone();
    interrupt::catch(move || egui.request_repaint());

    world.spawn(camera(RenderTarget::default()));

    // `bevy_egui` turns the window's events into egui's for any camera that has a context. This one is off,
    // so that it paints nothing.
    let mut context = EguiContext::default();
    *context.get_mut() = world.resource::<Egui>().0.clone();
    world
        .spawn((
            camera(RenderTarget::default()),
            context,
            EguiContextSettings { run_manually: true, ..default() },
        ))
        .insert(Camera { is_active: false, ..default() });
}

fn exit_if_interrupted(mut exit: MessageWriter<AppExit>) {
    if interrupt::has_come() {
        exit.write(AppExit::Success);
    }
}

/// Bevy would date a frame from the end of the one before, which may be long ago in an idle app.
fn read_clock(mut strategy: ResMut<TimeUpdateStrategy>) {
    *strategy = TimeUpdateStrategy::ManualInstant(Instant::now());
}

fn pass_input(
    mut from_window: Single<&mut EguiInput>,
    window: Single<&Window>,
    mut input: ResMut<UiInput>,
    mut modifiers: Local<egui::Modifiers>,
) {
    input.raw = from_window.take();
    // They are reported every frame, changed or not, and any event keeps egui awake.
    input.raw.events.retain(|event| match event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *modifiers, *now) != *now,
        _ => true,
    });
    input.raw.events.sort_by_key(|event| !matches!(event, egui::Event::ModifiersChanged(_)));
    keys::mark_pastes(&mut input.raw.events);
    input.scale = window.scale_factor();
    if window.physical_size().min_element() > 0 {
        input.screen_px = window.physical_size();
    } else {
        // Minimised. The layout keeps its size, and with nothing presented, nothing else paces the frames.
        std::thread::sleep(MINIMISED_FRAME);
    }
}

/// Opens links, and hands the cursor, clipboard and input-method requests to `bevy_egui`.
fn pass_output(
    mut to_window: Single<&mut EguiFullOutput>,
    mut output: ResMut<UiOutput>,
    egui: Res<Egui>,
    mut notices: ResMut<Notices>,
) {
    for command in &output.commands {
        if let egui::OutputCommand::OpenUrl(link) = command {
            let opened = open::that_detached(&link.url);
            notices.report(opened.map_err(|cause| format!("No browser could open {} ({cause})", link.url)));
        }
    }
    to_window.0 = Some(egui::FullOutput {
        platform_output: std::mem::take(&mut output.0),
        pixels_per_point: egui.pixels_per_point(),
        ..default()
    });
}

/// Wakes the event loop when egui's earliest request for a frame falls due.
fn wake_on_request(egui: Res<Egui>, event_loop: Res<EventLoopProxyWrapper>) {
    let (requests, inbox) = mpsc::channel::<Instant>();
    let event_loop = (**event_loop).clone();
    let timer_loop = event_loop.clone();
    egui.set_request_repaint_callback(move |request| {
        // Either fails only once the app is closing.
        if request.delay.is_zero() {
            let _ = event_loop.send_event(WinitUserEvent::WakeUp);
        } else if let Some(due) = Instant::now().checked_add(request.delay) {
            let _ = requests.send(due);
        }
    });
    std::thread::spawn(move || {
        while let Ok(mut due) = inbox.recv() {
            while let Ok(another) = inbox.recv_timeout(due.saturating_duration_since(Instant::now())) {
                due = due.min(another);
            }
            let _ = timer_loop.send_event(WinitUserEvent::WakeUp);
        }
    });
}

fn set_icon(mut created: MessageReader<WindowCreated>, _main_thread: NonSendMarker) {
    for created in created.read() {
        WINIT_WINDOWS.with_borrow(|windows| {
            if let Some(window) = windows.get_window(created.window) {
                window.set_window_icon(icon::window_icon());
            }
        });
    }
}

fn set_title(stage: Res<Stage>, mut window: Single<&mut Window>) {
    let title = format!("{} - Furlong", stage.track().course.name);
    if window.title != title {
        window.title = title;
    }
}
