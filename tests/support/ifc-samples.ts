// Small models, which between them have each kind of entity that the reader looks at.
import { IfcBuilder } from './ifc-builder.ts';

export function house() {
  const file = new IfcBuilder();
  const level = file.place(file.axes([0, 0, 3000]));
  const wall = file.product('IfcWall', 'wall', file.place(file.axes([1000, 0, 0]), level), [file.box([100, 100, 100])]);
  const [site, building] = [file.product('IfcSite', 'site'), file.product('IfcBuilding', 'building')];
  const storey = file.product('IfcBuildingStorey', 'storey', level);
  const [stair, flight] = [file.product('IfcStair', 'stair'), file.product('IfcStairFlight', 'flight')];
  file.relate('CONTAINEDINSPATIALSTRUCTURE', `(${wall},${stair},${flight})`, storey);
  for (const [whole, part] of [
    [file.project, site],
    [site, building],
    [building, storey],
    [stair, flight],
  ])
    file.relate('AGGREGATES', whole, `(${part})`);
  file.product('IfcColumn', 'stray');
  return file;
}

export function describedWall() {
  const file = new IfcBuilder();
  const single = (name, value, unit = '$') => file.add(`IFCPROPERTYSINGLEVALUE('${name}',$,${value},${unit})`);
  const set = (name, ...members) => file.add(`IFCPROPERTYSET('s${file.lines.length}',$,'${name}',$,(${members}))`);
  const wall = file.product('IfcWall', 'wall', file.place(), [file.box([1, 1, 1])], "'W-7',$");
  const common = set('Common', single('IsExternal', 'IFCBOOLEAN(.F.)'), single('Rating', "IFCLABEL('F90')"));
  const type = file.add(`IFCWALLTYPE('type',$,'Brick 200',$,$,(${common}),$,$,$,.SOLIDWALL.)`);
  file.relate('DEFINESBYTYPE', `(${wall})`, type);
  const sets = [
    set('Common', single('IsExternal', 'IFCBOOLEAN(.T.)')),
    set(
      'Kinds',
      single('Unset', '$'),
      single('__proto__', 'IFCINTEGER(3)'),
      single('Gap', 'IFCLENGTHMEASURE(2.5E-1)', file.add('IFCSIUNIT(*,.LENGTHUNIT.,.CENTI.,.METRE.)')),
      file.add("IFCPROPERTYENUMERATEDVALUE('Status',$,(IFCLABEL('NEW')),$)"),
      file.add("IFCPROPERTYLISTVALUE('Sizes',$,(IFCREAL(1.),IFCREAL(2.)),$)"),
      file.add("IFCPROPERTYBOUNDEDVALUE('Range',$,IFCREAL(9.),IFCREAL(4.),$,$)"),
      file.add(
        `IFCCOMPLEXPROPERTY('Coat',$,'usage',(${single('Colour', "IFCLABEL('red')")},#${file.lines.length + 1}))`,
      ),
    ),
    file.add(`IFCELEMENTQUANTITY('q',$,'Quantities',$,$,(${file.add("IFCQUANTITYAREA('Side',$,$,12.5,$)")}))`),
  ];
  for (const each of sets) file.relate('DEFINESBYPROPERTIES', `(${wall})`, each);
  const layers = ['Brick', 'Plaster'].map((name) =>
    file.add(`IFCMATERIALLAYER(${file.add(`IFCMATERIAL('${name}',$,$)`)},1.,$,$,$,$,$)`),
  );
  file.relate('ASSOCIATESMATERIAL', `(${type})`, file.add(`IFCMATERIALLAYERSET((${layers}),$,$)`));
  file.relate(
    'ASSOCIATESCLASSIFICATION',
    `(${wall})`,
    file.add("IFCCLASSIFICATIONREFERENCE($,'B2010','Outer walls',$,$,$)"),
  );
  file.relate('ASSIGNSTOGROUP', `(${wall})`, '$', file.add("IFCSYSTEM('g',$,'Envelope',$,$)"));
  return file;
}

/** In feet, on a map: a wall with an opening, and coloured items that are mapped within each other. */
export function furnishedRoom() {
  const foot = (file) => {
    const metre = file.add('IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)');
    const measure = file.add(`IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(0.3048),${metre})`);
    return file.add(`IFCCONVERSIONBASEDUNIT($,.LENGTHUNIT.,'FOOT',${measure})`);
  };
  const file = new IfcBuilder('IFC4', foot);
  const system = file.add("IFCPROJECTEDCRS('EPSG:2056',$,$,$,$,$,$)");
  file.add(`IFCMAPCONVERSION(${file.context},${system},2600000.,1200000.,400.,0.6,0.8,1.)`);
  const level = file.place(file.axes([0, 0, 3], null, [0, 1, 0]));
  const wall = file.product('IfcWall', 'wall', file.place(file.origin, level), [file.box([10, 1, 8])]);
  const opening = file.product('IfcOpeningElement', 'opening', level, [file.box([2, 3, 2], [1, -1, 1])]);
  file.relate('VOIDSELEMENT', wall, opening);
  file.relate('AGGREGATES', wall, `(${file.product('IfcBuildingElementPart', 'skin', level, [file.box([10, 1, 8])])})`);
  const leg = file.box([1, 1, 3]);
  const shading = file.add(`IFCSURFACESTYLESHADING(${file.add('IFCCOLOURRGB($,0.5,0.25,0.)')},0.5)`);
  file.add(`IFCSTYLEDITEM(${leg},(${file.add(`IFCSURFACESTYLE($,.BOTH.,(${shading}))`)}),$)`);
  const legs = file.map(leg);
  const table = file.map(file.mapped(legs), file.mapped(legs, [4, 0, 0], { x: [-1, 0, 0], y: [0, 1, 0] }));
  for (const scale of [1, 2])
    file.product('IfcFurniture', `table ${scale}`, level, [file.mapped(table, [0, 0, 0], { scale })]);
  file.product('IfcSpace', 'room', level, [file.box([9, 9, 8])]);
  return file;
}

/** A product for each way of giving a solid. */
export function solids() {
  const file = new IfcBuilder();
  const add = (entity) => file.add(entity);
  const corners = [
    [0, 0, 0],
    [9, 0, 0],
    [0, 9, 0],
    [0, 0, 9],
  ];
  const faces = [
    [1, 3, 2],
    [1, 2, 4],
    [2, 3, 4],
    [3, 1, 4],
  ];
  const points = corners.map(file.point);
  const list = add(`IFCCARTESIANPOINTLIST3D((${corners.map((corner) => `(${corner.map((x) => `${x}.`)})`)}))`);
  const faceOf = (face) =>
    add(`IFCFACE((${add(`IFCFACEOUTERBOUND(${add(`IFCPOLYLOOP((${face.map((i) => points[i - 1])}))`)},.T.)`)}))`);
  const flat = add(`IFCAXIS2PLACEMENT2D(${file.point([20, 0])},$)`);
  const extruded = (profile) =>
    add(`IFCEXTRUDEDAREASOLID(${add(profile)},${file.origin},${file.direction([0, 0, 1])},9.)`);
  const arc = add(
    `IFCTRIMMEDCURVE(${add(`IFCCIRCLE(${flat},5.)`)},(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE(3.14159)),.T.,.PARAMETER.)`,
  );
  const segments = [arc, add(`IFCPOLYLINE((${file.point([15, 0])},${file.point([25, 0])}))`)].map((curve) =>
    add(`IFCCOMPOSITECURVESEGMENT(.CONTINUOUS.,.T.,${curve})`),
  );
  const outline = add(
    `IFCINDEXEDPOLYCURVE(${add('IFCCARTESIANPOINTLIST2D(((0.,0.),(9.,0.),(12.,4.),(9.,9.)))')},(IFCLINEINDEX((1,2)),IFCARCINDEX((2,3,4)),IFCLINEINDEX((4,1))),.F.)`,
  );
  const spline = add(`IFCBSPLINECURVEWITHKNOTS(2,(${points}),.UNSPECIFIED.,.F.,.F.,(3,1,3),(0.,0.5,1.),.UNSPECIFIED.)`);
  const halfSpace = add(`IFCHALFSPACESOLID(${add(`IFCPLANE(${file.axes([0, 0, 5], [0, 1, 1])})`)},.F.)`);
  const rows = [0, 9].map((y) => `(${[0, 9].map((x) => file.point([x, y, (x * y) / 9]))})`);
  const patch = add(
    `IFCBSPLINESURFACEWITHKNOTS(1,1,(${rows}),.UNSPECIFIED.,.F.,.F.,.F.,(2,2),(2,2),(0.,1.),(0.,1.),.UNSPECIFIED.)`,
  );
  const vertices = points.slice(0, 3).map((point) => add(`IFCVERTEXPOINT(${point})`));
  const edges = vertices.map((from, i) => {
    const line = add(`IFCPOLYLINE((${points[i]},${points[(i + 1) % 3]}))`);
    return add(`IFCORIENTEDEDGE(*,*,${add(`IFCEDGECURVE(${from},${vertices[(i + 1) % 3]},${line},.T.)`)},.T.)`);
  });
  const bound = add(`IFCFACEOUTERBOUND(${add(`IFCEDGELOOP((${edges}))`)},.T.)`);
  const items = [
    add(`IFCADVANCEDBREP(${add(`IFCCLOSEDSHELL((${add(`IFCADVANCEDFACE((${bound}),${patch},.T.)`)}))`)})`),
    add(
      `IFCSWEPTDISKSOLID(${add(`IFCTRIMMEDCURVE(${add(`IFCELLIPSE(${file.origin},9.,5.)`)},(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE(2.)),.F.,.PARAMETER.)`)},0.5,0.25,0.,1.)`,
    ),
    add(`IFCFACETEDBREP(${add(`IFCCLOSEDSHELL((${faces.map(faceOf)}))`)})`),
    add(`IFCTRIANGULATEDFACESET(${list},$,.T.,(${faces.map((face) => `(${face})`)}),$)`),
    add(`IFCPOLYGONALFACESET(${list},.T.,(${faces.map((face) => add(`IFCINDEXEDPOLYGONALFACE((${face}))`))}),$)`),
    add(`IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,${file.box([9, 9, 9])},${halfSpace})`),
    extruded(`IFCISHAPEPROFILEDEF(.AREA.,$,${flat},9.,20.,1.,2.,0.5,$,$)`),
    extruded(`IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,${add(`IFCCOMPOSITECURVE((${segments}),.F.)`)})`),
    extruded(`IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,${outline})`),
    add(`IFCSWEPTDISKSOLID(${spline},0.5,$,$,$)`),
    add(
      `IFCREVOLVEDAREASOLID(${add(`IFCCIRCLEPROFILEDEF(.AREA.,$,${flat},2.)`)},${file.origin},${add(`IFCAXIS1PLACEMENT(${points[0]},${file.direction([0, 1, 0])})`)},1.5)`,
    ),
  ];
  for (const [i, item] of items.entries()) file.product('IfcMember', `solid ${i}`, file.place(), [item]);
  return file;
}
