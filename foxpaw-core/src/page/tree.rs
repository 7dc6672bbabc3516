//! A snapshot's regions and controls as one tree, in page order.

use super::Snapshot;
use crate::prelude::*;

/// A region or a control, by its place in the snapshot.
#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    Region(usize),
    Control(usize),
}

impl Node {
    pub fn region(self) -> Option<usize> {
        if let Self::Region(at) = self { Some(at) } else { None }
    }

    pub fn control(self) -> Option<usize> {
        if let Self::Control(at) = self { Some(at) } else { None }
    }
}

/// The children of the page, and then those of each region.
pub struct Tree(Vec<Vec<Node>>);

impl Tree {
    /// Both lists are in page order, so a region goes in just before the first control that lies in it or in a later one.
    pub fn of(page: &Snapshot) -> Self {
        let mut children = vec![Vec::new(); page.regions.len() + 1];
        let mut regions = page.regions.iter().enumerate().peekable();
        let mut enter = |children: &mut Vec<Vec<Node>>, last: usize| {
            while let Some((at, region)) = regions.next_if(|(at, _)| *at <= last) {
                children[region.parent.filter(|parent| *parent < at).map_or(0, |parent| parent + 1)]
                    .push(Node::Region(at));
            }
        };
        for (at, control) in page.controls.iter().enumerate() {
            let region = control.region.filter(|region| *region < page.regions.len());
            if let Some(region) = region {
                enter(&mut children, region);
            }
            children[region.map_or(0, |region| region + 1)].push(Node::Control(at));
        }
        enter(&mut children, usize::MAX);
        Self(children)
    }

    pub fn children(&self, region: Option<usize>) -> &[Node] {
        self.0.get(region.map_or(0, |at| at + 1)).map_or(&[], Vec::as_slice)
    }
}
