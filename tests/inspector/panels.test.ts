// The panels of an attached inspector with no renderer, under a content security policy that allows nothing inline.
import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { openBrowser } from '../support/browser.ts';

const PAGE = 'tests/inspector/attach.page.ts';
const browser = await openBrowser();
const { page, problems, call } = await browser.openPage('tests/inspector/harness.html');
page.setDefaultTimeout(30_000);
await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
afterAll(() => browser.close());
afterEach(() => expect(problems.splice(0)).toEqual([]));

/** Runs a function in the page, on the application's objects. */
const inApp = (run, ...args) => page.evaluate(`(${run})(window.app, ...${JSON.stringify(args)})`);
const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 20 });
const role = (name, label) => page.getByRole(name, { name: label, exact: true });
const row = (name) => role('treeitem', name);
const rows = () => page.getByRole('treeitem').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
const selected = () => inApp(({ scene, inspector }) => inspector.getSelection().map((node) => scene.getPath(node)));
const select = (...paths) =>
  inApp(({ scene, inspector }, all) => inspector.setSelection(all.map((path) => scene.find(path))), paths);
const read = (getter, path) => inApp(({ scene }, name, at) => scene[name](scene.find(at)), getter, path);
const undoLabels = () => inApp(({ scene, edit }) => edit.historyOf(scene).undoLabels);
const textOf = (tab) => role('tabpanel', tab).innerText();

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function enter(field, text) {
  await field.fill(text);
  await press('Enter');
}

/** Leaves the button down. `share` is how far down the target's row the pointer ends. */
async function drag(from, to, share = 0.5) {
  const [start, end] = [await row(from).boundingBox(), await row(to).boundingBox()];
  await page.mouse.move(start.x + 150, start.y + 12);
  await page.mouse.down();
  await page.mouse.move(end.x + 160, end.y + end.height * share, { steps: 2 });
}

describe('a small scene', () => {
  beforeEach(() => call(PAGE, 'attachToGarage'));

  test('the keyboard walks the tree, selects, renames, moves, copies, deletes and undoes', async () => {
    await press('F9', 'F9');
    await eventually(rows).toEqual(['Garage', 'Car', 'Body', 'Wheel_L', 'Wheel_R', 'Lamp', 'Shed']);
    await press('ArrowDown', 'ArrowRight', 'ArrowLeft');
    expect(await rows()).toEqual(['Garage', 'Car', 'Lamp', 'Shed']);
    await press(
      'ArrowUp',
      'Shift+ArrowRight',
      'ArrowDown',
      'ArrowRight',
      'Shift+ArrowDown',
      'Control+End',
      'Control+Space',
    );
    expect(await selected()).toEqual(['Garage/Car/Body', 'Garage/Car/Wheel_L', 'Shed']);
    expect(
      await row('Wheel_L').evaluate((at) => [at.ariaLevel, at.ariaPosInSet, at.ariaSetSize, at.ariaSelected]),
    ).toEqual(['3', '2', '3', 'true']);

    await press('ArrowUp', 'F2');
    await page.keyboard.type('Him');
    await press('Enter', 'm');
    await page.keyboard.type('shed');
    await press('Enter', 'Alt+c');
    await eventually(() => page.evaluate('navigator.clipboard.readText()')).toBe('Shed/Him');
    expect(await read('getWorldPosition', 'Shed/Him')).toEqual([0, 4, 3]);
    await press('Alt+Shift+ArrowLeft', 'Alt+Shift+ArrowUp', 'Control+g', 'Control+d');
    await eventually(async () => (await rows()).slice(5)).toEqual(['Group', 'Group', 'Shed']);
    await press('Delete');
    expect(await undoLabels()).toEqual([
      'Rename Lamp',
      'Move Him',
      'Move Him',
      'Move Him',
      'Group Him',
      'Duplicate Group',
      'Delete Group',
    ]);
    await press(...new Array(7).fill('Control+z'), 'Control+Shift+z');
    await eventually(rows).toEqual(['Garage', 'Car', 'Body', 'Wheel_L', 'Wheel_R', 'Him', 'Shed']);
  });

  test('menus open by pointer and by key, run their items, and give the focus back', async () => {
    const menus = () => page.getByRole('menu').count();
    await role('button', 'Edit').click();
    await role('button', 'Edit').click();
    expect(await menus()).toBe(0);
    await role('button', 'Edit').click();
    await role('button', 'Window').click();
    expect([await menus(), await role('menu', 'Window').count()]).toEqual([1, 1]);
    await row('Shed').click({ button: 'right', position: { x: 20, y: 12 } });
    await role('menuitem', 'Hide').waitFor();
    await press('Escape', 'ArrowUp', 'Shift+F10', 'd', 'd', 'Enter');
    await eventually(undoLabels).toEqual(['Delete Lamp']);
    await press('ArrowUp');
    expect([await menus(), await selected()]).toEqual([0, ['Garage/Car/Wheel_R']]);
  });

  test('a drag keeps the world transform, and a cycle is visibly refused', async () => {
    await drag('Car', 'Body');
    await page.getByText('Car cannot go inside its own descendant').waitFor();
    expect(await row('Body').evaluate((at) => at.hasAttribute('data-refused'))).toBe(true);
    await page.mouse.up();
    await drag('Lamp', 'Shed');
    await press('Escape');
    await page.mouse.up();
    expect(await undoLabels()).toEqual([]);

    const before = await read('getWorldMatrix', 'Garage/Car/Body');
    await drag('Body', 'Shed');
    await page.mouse.up();
    expect(await read('getWorldMatrix', 'Shed/Body')).toEqual(before);
    await row('Wheel_R').click();
    await row('Wheel_L').click({ modifiers: ['Control'] });
    await drag('Wheel_R', 'Garage', 0.1);
    await page.mouse.up();
    await eventually(rows).toEqual(['Wheel_L', 'Wheel_R', 'Garage', 'Car', 'Lamp', 'Shed', 'Body']);
  });

  test('it says why a node is not drawn, links to the culprit, and mends it', async () => {
    await row('Car').getByRole('button', { name: 'Hide' }).click();
    await row('Wheel_L').click();
    await press('Alt+3');
    const stopped = role('list', 'Stages').locator('[aria-current]');
    expect(await stopped.innerText()).toMatch(/Visibility.*ancestor "Garage\/Car" is hidden/s);
    await stopped.getByRole('button', { name: 'Car', exact: true }).click();
    await eventually(() => textOf('Why?')).toMatch(/Car is a group.*ancestor-hidden\s+3/s);
    await select('Garage/Car/Wheel_L');
    await role('button', 'Show Car').click();
    await role('heading', 'Wheel_L is drawn').waitFor();

    // The button that had the focus is gone, and the keys still reach the inspector.
    await call(PAGE, 'frames', 2);
    await press('i');
    await select('Garage/Car/Body');
    await eventually(() => textOf('Why?')).toContain('not-isolated');
    await press('h', 'Alt+h');
    await role('heading', 'Body is drawn').waitFor();
    await inApp(({ view }) => view.setCamera({ position: [0, 0, -20] }));
    await eventually(() => textOf('Why?')).toContain('outside-frustum');
  });

  test('fields edit all that are selected, a drag is one step, and what is refused changes nothing', async () => {
    await select('Garage/Car/Wheel_L', 'Garage/Car/Wheel_R');
    await enter(role('spinbutton', 'Position Y'), '2,5');
    expect(await read('getPosition', 'Garage/Car/Wheel_L')).toEqual([-1, 2.5, 0]);
    await enter(role('spinbutton', 'Rotation Y'), '180');
    expect((await read('getQuaternion', 'Garage/Car/Wheel_R'))[1]).toBeCloseTo(1, 12);
    expect(await role('spinbutton', 'Rotation Y').inputValue()).toBe('180');
    await enter(role('textbox', 'Base colour'), '#bc0000');
    const color = await inApp(({ scene }) => scene.materials.get(scene.materials.handles()[1]).baseColor);
    expect(color).toEqual([expect.closeTo(0.503, 3), 0, 0, 1]);

    const { x, y } = await role('spinbutton', 'Position Z').boundingBox();
    await page.mouse.move(x - 8, y + 8);
    await page.mouse.down();
    await page.mouse.move(x + 22, y + 8, { steps: 3 });
    await page.mouse.up();
    expect(await read('getPosition', 'Garage/Car/Wheel_R')).toEqual([1, 2.5, 3]);
    expect(await undoLabels()).toHaveLength(4);

    // What is typed belongs to the node that was selected then.
    await role('spinbutton', 'Scale X').fill('7');
    await row('Lamp').click();
    expect([await read('getScale', 'Garage/Car/Wheel_R'), await read('getScale', 'Garage/Lamp')]).toEqual([
      [7, 1, 1],
      [1, 1, 1],
    ]);
    await enter(role('spinbutton', 'Range'), '-1');
    expect(await page.getByRole('alert').innerText()).toMatch(/Range must be/);
    expect(await role('spinbutton', 'Range').inputValue()).toBe('Infinity');
  });

  test('components of any kind are added, edited and removed, and variants chosen', async () => {
    await inApp(({ scene, components }) => {
      components.defineComponent(
        scene,
        'health',
        { points: 'number', attacker: 'node', mesh: 'string' },
        { points: 100 },
      );
      const [paint, rubber] = scene.materials.handles();
      const variants = [
        { name: 'Dark', materials: [rubber] },
        { name: 'Red', materials: [paint] },
      ];
      scene.meshes.update(scene.meshes.handles()[0], { variants });
    });
    await select('Garage/Car');
    await role('combobox', 'Variant').selectOption('Dark');
    expect(
      await inApp(
        ({ scene }) => scene.materials.get(scene.meshRenderers.get(scene.find('Garage/Car/Body')).materials[0]).name,
      ),
    ).toBe('Rubber');
    await eventually(() => role('combobox', 'Variant').evaluate((at) => at.selectedOptions[0].text)).toBe('Dark');

    for (const kind of ['Camera', 'health']) {
      await role('button', 'Add a component').click();
      await role('menuitem', kind).click();
    }
    await role('combobox', 'Projection').selectOption('Orthographic');
    await enter(role('spinbutton', 'Height'), '4');
    await enter(role('textbox', 'mesh'), 'chain');
    await role('button', 'Choose: attacker').click();
    await enter(role('combobox', 'Choose a node'), 'lamp');
    const [camera, health, lamp] = await inApp(({ scene, components }) => {
      const car = scene.find('Garage/Car');
      return [
        scene.cameras.get(car),
        components.defineComponent(scene, 'health', {}).get(car),
        scene.find('Garage/Lamp'),
      ];
    });
    expect(camera).toMatchObject({ projection: 'orthographic', height: 4 });
    expect(health).toEqual({ points: 100, attacker: lamp, mesh: 'chain' });
    await role('button', 'Remove: Camera').click();
    expect(await inApp(({ scene }) => scene.cameras.count)).toBe(0);
  });

  test('names, metadata and failures stay text in every panel', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    await inApp(({ scene }, text) => {
      const shed = scene.find('Shed');
      const geometry = scene.geometries.reserve({ uri: text });
      scene.geometries.fail(geometry, text);
      scene.setMesh(shed, scene.meshes.create({ name: text, primitives: [{ geometry }] }));
      scene.setName(shed, text);
      scene.metadata.set(shed, {
        type: text,
        properties: { [text]: { [text]: text, shape: { type: 'img', props: {} } } },
      });
    }, markup);
    await row(markup).click();
    expect((await role('region', 'Properties').innerText()).split(markup)).toHaveLength(5);
    expect(await page.locator('img').count()).toBe(0);
    await role('button', 'Edit the metadata').click();
    await role('textbox', 'Metadata').fill('{ "a": ');
    await press('Control+Enter');
    expect(await page.getByRole('alert').innerText()).toMatch(/JSON/);
    await role('textbox', 'Metadata').fill('{ "a": 1 }');
    await press('Control+Enter');
    expect(await inApp(({ scene }) => scene.metadata.get(scene.metadata.nodes()[0]))).toEqual({ a: 1 });

    await role('tab', 'Why?').click();
    await role('list', 'Stages').getByRole('button', { name: markup }).click();
    expect(await role('region', 'The chosen geometry').innerText()).toContain(`It failed to load: ${markup}`);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('the timeline scrubs, plays and stops a clip, outside the history', async () => {
    await inApp(({ scene, animation }) => {
      const tracks = [{ property: 'position', times: [0, 100], values: [0, 0, 0, 200, 0, 0] }];
      animation.animationsOf(scene).set(scene.find('Shed'), { clips: [scene.clips.create({ name: 'Slide', tracks })] });
    });
    const x = async () => (await read('getPosition', 'Shed'))[0];
    await role('tab', 'Timeline').click();
    await enter(role('spinbutton', 'Time'), '25');
    await eventually(x).toBe(50);
    await role('slider', 'Playhead').press('End');
    await eventually(x).toBeCloseTo(200, 3);
    await press('Home', 'Shift+ArrowRight');
    await eventually(x).toBe(20);
    await press('Space');
    await eventually(x).toBeGreaterThan(20);
    await role('button', 'Stop').click();
    await eventually(x).toBe(-5);
    expect(await undoLabels()).toEqual([]);
  });

  test('the frame shows its stages, its queue with each break, and its memory', async () => {
    await inApp(({ scene }) => scene.setScale(scene.find('Garage/Car/Wheel_R'), [-1, 1, 1]));
    await role('tab', 'Frame').click();
    await eventually(() => textOf('Frame')).toMatch(/Visibility.*3 visible.*Queue.*3 draws/s);
    await press('ArrowRight');
    await eventually(() => textOf('Render queue')).toMatch(
      /3 instances in 3 draws. Breaks: 1 by material, 1 by winding/,
    );
    await page.getByRole('option', { name: /Winding/ }).click();
    expect(await selected()).toEqual(['Garage/Car/Wheel_R']);
    await role('tab', 'Memory').click();
    // A box has 24 vertices of 8 floats, and 36 indices of 2 bytes.
    expect(await textOf('Memory')).toMatch(/Geometries\s+840 B/);
  });

  test("the page's styles and keys stay apart from the inspector's, in either theme", async () => {
    const look = () =>
      row('Car').evaluate((at) => {
        const { color, fontSize, textTransform } = getComputedStyle(at);
        return [color, fontSize, textTransform, at.getBoundingClientRect().top];
      });
    const light = await look();
    await inApp((app) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(
        'html * { color: red !important; font-size: 40px !important; text-transform: uppercase; padding: 9px }',
      );
      document.adoptedStyleSheets = [sheet];
      app.heard = [];
      for (const type of ['keydown', 'click']) addEventListener(type, () => app.heard.push(type));
    });
    expect(await look()).toEqual(light);
    await row('Car').click();
    await press('Control+k');
    await enter(role('combobox', 'Run a command'), 'dark');
    expect((await look())[0]).toBe('rgb(228, 230, 235)');
    expect(await inApp(({ heard }) => heard)).toEqual([]);
    await page.mouse.click(640, 300);
    await press('Delete');
    expect(await inApp(({ heard, scene }) => [heard, scene.nodeCount])).toEqual([['click', 'keydown'], 7]);
    await page.evaluate('document.adoptedStyleSheets = []');
  });

  test('it refuses bad arguments, and outlives a scene that is disposed of', async () => {
    const codes = await inApp(({ attachInspector, inspector, scene, view, helio }) =>
      [
        () => attachInspector(scene),
        () => attachInspector({ scene }),
        () => attachInspector({ scene, view, theme: 'blue' }),
        () => inspector.setTarget({ scene: new helio.Scene() }),
        () => inspector.setSelection([123456]),
      ].map((attempt) => {
        try {
          return attempt();
        } catch (error) {
          return error.code;
        }
      }),
    );
    expect(codes).toEqual([...new Array(4).fill('INVALID_ARGUMENT'), 'STALE_HANDLE']);
    await select('Shed');
    await inApp((app) => {
      app.onFrame = null;
      app.scene.dispose();
    });
    await page.getByText('has disposed of the scene').waitFor();
    await inApp(({ helio, inspector }) => {
      const scene = new helio.Scene();
      scene.createNode({ name: 'Next' });
      inspector.setTarget({ scene, view: scene.createView() });
    });
    await eventually(rows).toEqual(['Next']);
  });
});

describe('a million nodes', () => {
  beforeAll(() => call(PAGE, 'attachToCity'));

  /** The modules whose code the page ran over some frames. */
  async function modulesInFrames() {
    const session = await page.context().newCDPSession(page);
    await session.send('Profiler.enable');
    await session.send('Profiler.startPreciseCoverage', { callCount: true, detailed: false });
    await call(PAGE, 'frames', 20);
    const { result } = await session.send('Profiler.takePreciseCoverage');
    await session.detach();
    return result
      .filter(({ url, functions }) => url && functions.some(({ ranges }) => ranges[0].count > 0))
      .flatMap(({ url }) => modulesOf(new URL(url).pathname.slice(1)));
  }

  /** The source is served bundled, and the map of each chunk lists its modules. */
  function modulesOf(script) {
    if (!script.startsWith('.cache/')) return script;
    const { sources } = JSON.parse(readFileSync(new URL(`../../${script}.map`, import.meta.url), 'utf8'));
    return sources.map((source) => source.replace(/^(\.\.\/)+/, ''));
  }

  test('the tree holds only the rows on screen, anywhere in a list too high for the browser', async () => {
    await inApp(({ inspector }) => inspector.open());
    const tree = role('tree', 'Hierarchy');
    const { height, y } = await tree.boundingBox();
    const expectScreenful = async (name) => {
      const box = await row(name).boundingBox();
      expect(box.y).toBeGreaterThanOrEqual(y);
      expect(box.y + box.height).toBeLessThanOrEqual(y + height);
      expect((await rows()).length).toBeLessThanOrEqual(Math.ceil(height / box.height) + 1);
      expect(await page.locator('helio-inspector *').count()).toBeLessThan(1000);
    };
    await expectScreenful('Plot 0');
    await tree.evaluate((at) => at.scrollTo(0, at.scrollHeight));
    await expectScreenful('Plot 999997');
    await inApp(({ scene, inspector }) =>
      inspector.setSelection([scene.getChildren(scene.find('City/Plots'))[500_000]]),
    );
    await expectScreenful('Plot 500000');

    const top = async () => (await row('Plot 500000').boundingBox()).y;
    const before = await top();
    await row('Plot 500000').hover();
    await page.mouse.wheel(0, 48);
    await eventually(top).toBe(before - 48);
    // Rows that go, above the screen and on it, leave the others where they are.
    await inApp(({ scene }) => {
      const plots = scene.getChildren(scene.find('City/Plots'));
      for (const node of [...plots.slice(2000, 2100), plots[500_001]]) scene.destroyNode(node);
    });
    await eventually(() => row('Plot 500000').getAttribute('aria-posinset')).toBe('499901');
    expect(await top()).toBe(before - 48);
    expect(await rows()).not.toContain('Plot 500001');

    await role('searchbox', 'Search nodes').fill('77777');
    await page.getByText('19 of 999,899 nodes').waitFor();
    await press('Enter');
    await role('button', 'Clear').click();
    await expectScreenful('Plot 77777');

    await press('ArrowDown', 'F2');
    await page.keyboard.type('Park');
    await tree.evaluate((at) => at.scrollTo(0, 0));
    await eventually(undoLabels).toEqual(['Rename Plot 77777']);
  });

  test('once it is closed, a frame runs none of its code, and the scene keeps nothing for it', async () => {
    const isInspectors = (name) => /^src\/(inspector|debug|cad)\/|preact/.test(name);
    const hooks = () =>
      inApp(({ scene }) => [
        scene.stages.graph.plugs.changes !== null,
        ['meter', 'paint', 'display', 'highlights', 'animations'].some((name) => scene.stages.graph.plugs[name]),
      ]);
    await inApp(({ inspector }) => inspector.open());
    await select('City/Plots');
    for (const tab of ['Timeline', 'Frame']) await role('tab', tab).click();
    expect((await modulesInFrames()).filter((name) => name.startsWith('src/inspector/'))).not.toEqual([]);
    expect(await hooks()).toEqual([true, true]);

    await role('button', 'Close the inspector').click();
    await call(PAGE, 'frames', 3);
    const modules = await modulesInFrames();
    expect(modules.filter((name) => name.startsWith('src/scene/'))).not.toEqual([]);
    expect(modules.filter(isInspectors)).toEqual([]);
    expect(await hooks()).toEqual([false, false]);
    expect(await page.evaluate('document.body.innerHTML.trim()')).toBe('<canvas></canvas>');
  });
});
